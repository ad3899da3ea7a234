from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular

LOG_2PI = float(np.log(2.0 * np.pi))


def log_normal(Y: NDArray, mean: NDArray, cov: NDArray) -> NDArray:
    factor = cholesky(cov, lower=True)
    white = solve_triangular(factor, (Y - mean).T, lower=True)
    half_logdet = np.log(factor.diagonal()).sum()
    return -0.5 * np.square(white).sum(axis=0) - half_logdet - 0.5 * Y.shape[1] * LOG_2PI


def component_scores(Y: NDArray, means: NDArray, covariances: NDArray) -> NDArray:
    return np.column_stack([log_normal(Y, m, c) for m, c in zip(means, covariances)])
