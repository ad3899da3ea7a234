"""Argument checks shared by the public functions."""
import numpy as np


def require(condition, message):
    if not condition:
        raise ValueError(message)


def check_data(Y):
    if not isinstance(Y, np.ndarray):
        raise TypeError(f"Y has to be an ndarray, got {type(Y).__name__}")
    require(Y.ndim == 2 and Y.size > 0, "Y has to be a non-empty (N, p) array")
    require(np.isfinite(Y).all(), "Y holds NaN or inf")


def takes_mixture(fn):
    def checked(Y, weights, means, covariances, *rest, **options):
        check_data(Y)
        M, p = len(weights), Y.shape[1]
        require(weights.shape == (M,), "weights has to be one-dimensional")
        require(means.shape == (M, p), f"means has to be {(M, p)}")
        require(covariances.shape == (M, p, p), f"covariances has to be {(M, p, p)}")
        require((weights > 0).all() and abs(weights.sum() - 1) < 1e-9, "weights are not a distribution")
        require(np.allclose(covariances, covariances.swapaxes(1, 2)), "a covariance is not symmetric")
        require((np.linalg.eigvalsh(covariances) > 0).all(), "a covariance is not positive definite")
        return fn(Y, weights, means, covariances, *rest, **options)
    return checked
