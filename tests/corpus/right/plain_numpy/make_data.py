import numpy as np

rng = np.random.default_rng(0)
mu = np.array([[2, 2], [-2, -2], [5.5, 2]])
R = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])
x = rng.choice(3, size=500, p=[0.4, 0.4, 0.2])
y = np.array([mu[k] + np.linalg.cholesky(R[k]) @ rng.standard_normal(2) for k in x])
np.savez("data.npz", y=y, x=x)
