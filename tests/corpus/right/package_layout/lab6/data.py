import numpy as np

MEANS = np.array([[2, 2], [-2, -2], [5.5, 2]])
COVS = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])


def sample(rng, count=500):
    x = rng.choice(3, size=count, p=[0.4, 0.4, 0.2])
    y = np.empty((count, 2))
    for m in range(3):
        y[x == m] = rng.multivariate_normal(MEANS[m], COVS[m], size=(x == m).sum())
    return y, x
