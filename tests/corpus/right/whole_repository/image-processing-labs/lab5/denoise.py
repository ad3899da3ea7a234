import matplotlib.pyplot as plt
import torch


def log_likelihood(y, x, sigma):
    """White-noise data term, up to a constant."""
    return -float(((y - x) ** 2).sum()) / (2 * sigma ** 2)


img = torch.tensor(plt.imread("img04g.tif"), dtype=torch.float64)
noisy = img + 16 * torch.randn_like(img)
print(log_likelihood(noisy, img, 16))
plt.imshow(noisy, cmap="gray")
plt.show()
