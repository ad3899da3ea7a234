"""Part 2 stubs. N = sample count, p = dimension, M = cluster count."""

import numpy as np


def mdl(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> float:
    """Adds the model size penalty (Eq. 13) to the cost, giving Eq. 12.

    Args:
        Y: Sample matrix, [N, p].
        weights: Cluster priors, [M].
        means: Cluster centers, [M, p].
        covariances: Cluster covariance matrices, [M, p, p].

    Returns:
        The description length as a float.

    Invariants:
        result >= -log_likelihood, with a gap set by M, N and p alone.
    """
    ...


def merge_closest(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray):
    """Combines (Eq. 15, Eq. 16) the two clusters at least distance (Eq. 14).

    Args:
        Y: Sample matrix, [N, p].
        weights: Cluster priors, [M].
        means: Cluster centers, [M, p].
        covariances: Cluster covariance matrices, [M, p, p].

    Returns:
        The reduced model's weights [M - 1], means [M - 1, p] and
        covariances [M - 1, p, p].

    Raises:
        ValueError: If there are fewer than two clusters.

    Invariants:
        Priors sum to 1. The combined covariance is symmetric positive definite.
    """
    ...


def estimate_order(Y: np.ndarray, max_order: int, initial_means: np.ndarray, num_iterations: int):
    """Fits and scores (Eq. 12) every order, merging (Eq. 14-16) on the way down.

    Priors start uniform and covariances start at the identity.

    Args:
        Y: Sample matrix, [N, p].
        max_order: Integer number of clusters to start with.
        initial_means: Starting centers, [max_order, p].
        num_iterations: Integer count of EM iterations per order.

    Returns:
        A dict keyed by order M. Each value has "mdl" (float, final score),
        "params" (weights [M], means [M, p], covariances [M, p, p]) and
        "trace" (list of num_iterations + 1 floats, MDL at every iterate).

    Invariants:
        The keys are exactly 1 through max_order. Every trace ends at its
        "mdl" value and never increases, apart from float error.
    """
    ...
