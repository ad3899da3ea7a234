import numpy as np

rng = np.random.default_rng(0)
centers = np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]])
shapes = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])
labels, points = [], []
for _ in range(500):
    c = rng.choice(3, p=[0.4, 0.4, 0.2])
    labels.append(c)
    points.append(rng.multivariate_normal(centers[c], shapes[c]))
np.savez("gmm_data.npz", y=points, x=labels)
