"""Part 1 stubs. N = sample count, p = dimension, M = cluster count."""

import numpy as np


def e_step(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray):
    """Softly assigns samples to clusters (Eq. 6) with a log-sum-exp normalizer.

    Args:
        Y: Sample matrix, [N, p].
        weights: Cluster priors, [M].
        means: Cluster centers, [M, p].
        covariances: Cluster covariance matrices, [M, p, p].

    Returns:
        Posterior probabilities P, [N, M].

    Invariants:
        Each row of P is a probability distribution: nonnegative, sums to 1.
    """
    ...


def m_step(Y: np.ndarray, P: np.ndarray):
    """Refits the clusters (Eq. 7, Eq. 8), padding covariances by 1e-6 * I.

    Args:
        Y: Sample matrix, [N, p].
        P: Posterior probabilities, [N, M].

    Returns:
        A tuple of the new priors weights [M], the new centers means [M, p]
        and the new covariance matrices covariances [M, p, p].

    Invariants:
        Priors sum to 1. Covariances are symmetric positive definite.
    """
    ...


def log_likelihood(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> float:
    """Scores the samples under the mixture (Eq. 3) using log-sum-exp.

    Args:
        Y: Sample matrix, [N, p].
        weights: Cluster priors, [M].
        means: Cluster centers, [M, p].
        covariances: Cluster covariance matrices, [M, p, p].

    Returns:
        The summed log likelihood as a float.

    Invariants:
        Finite. Can have either sign, since densities may exceed 1.
        Unchanged by shuffling the rows of Y.
    """
    ...


def run_em(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray, num_iterations: int):
    """Fits the mixture by alternating Eq. 6 with Eq. 7 and Eq. 8, logging Eq. 3.

    Args:
        Y: Sample matrix, [N, p].
        weights: Initial priors, [M].
        means: Initial centers, [M, p].
        covariances: Initial covariance matrices, [M, p, p].
        num_iterations: Integer count of iterations; all of them are run.

    Returns:
        The fitted weights [M], means [M, p] and covariances [M, p, p], then
        a list of num_iterations + 1 log likelihoods, starting value first.

    Invariants:
        The list is sorted in ascending order, apart from float error.
    """
    ...
