"""Argument checks. Everything raises ValueError."""
from numbers import Integral

import numpy as np


def as_finite(name, value, ndim):
    arr = np.array(value, dtype=np.float64)
    if arr.ndim != ndim or arr.size == 0:
        raise ValueError(f"{name} must be a non-empty {ndim}-D array, got shape {arr.shape}")
    if not np.isfinite(arr).all():
        raise ValueError(f"{name} contains NaN or infinity")
    return arr


def check_count(name, value):
    if isinstance(value, bool) or not isinstance(value, Integral) or value < 1:
        raise ValueError(f"{name} must be a positive integer")


def check_model(Y, weights, means, covariances):
    Y = as_finite("Y", Y, 2)
    weights = as_finite("weights", weights, 1)
    means = as_finite("means", means, 2)
    covariances = as_finite("covariances", covariances, 3)
    M, p = len(weights), Y.shape[1]
    if means.shape != (M, p) or covariances.shape != (M, p, p):
        raise ValueError("parameter shapes do not agree with each other or with Y")
    if (weights <= 0).any() or abs(weights.sum() - 1) > 1e-8:
        raise ValueError("weights must be positive and add up to 1")
    if not np.allclose(covariances, covariances.swapaxes(1, 2)):
        raise ValueError("covariances must be symmetric")
    if np.linalg.eigvalsh(covariances).min() <= 0:
        raise ValueError("covariances must be positive definite")
    return Y, weights, means, covariances
