# run this once before hw6.py
import numpy as np

rng = np.random.default_rng(0)
centers = np.array([[2, 2], [-2, -2], [5.5, 2]])
shapes = np.array([[[1, .1], [.1, 1]], [[1, -.1], [-.1, 1]], [[1, .2], [.2, .5]]])
x = rng.choice(3, size=500, p=[.4, .4, .2])
y = np.array([centers[k] + np.linalg.cholesky(shapes[k]) @ rng.standard_normal(2) for k in x])
np.save("Y.npy", y)
np.save("X.npy", x)
