def clip_image(img):
    return img.clamp(0, 255)
