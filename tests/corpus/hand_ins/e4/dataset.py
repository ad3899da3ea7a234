"""Ground truth and the sample drawn from it."""
import os

import numpy as np

THETA = (np.array([0.4, 0.4, 0.2]),
         np.array([[2., 2.], [-2., -2.], [5.5, 2.]]),
         np.array([[[1., .1], [.1, 1.]], [[1., -.1], [-.1, 1.]], [[1., .2], [.2, .5]]]))


def load():
    """Return (y, x), cached on disk."""
    if not (os.path.exists("y.npy") and os.path.exists("x.npy")):
        rng = np.random.default_rng(0)
        x = rng.choice(3, 500, p=THETA[0])
        white = rng.standard_normal((500, 2))
        np.save("y.npy", THETA[1][x] + np.einsum("nij,nj->ni", np.linalg.cholesky(THETA[2])[x], white))
        np.save("x.npy", x)
    return np.load("y.npy"), np.load("x.npy")
