"""Draw the Step 4 sample and store it."""
import numpy as np

PI = np.array([0.4, 0.4, 0.2])
MU = np.array([[2, 2], [-2, -2], [5.5, 2]])
COV = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])

if __name__ == "__main__":
    rng = np.random.default_rng(0)
    x = rng.choice(3, size=500, p=PI)
    y = np.array([rng.multivariate_normal(MU[k], COV[k]) for k in x])
    np.savez("sample.npz", x=x, y=y)
