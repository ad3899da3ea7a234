"""Part 1: EM for a mixture with a known number of clusters."""

import numpy as np


def e_step(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray):
    """Soft-labels every point using Equation 6, normalized with logsumexp.

    Args:
        Y: [N, p] points to label.
        weights: [M] mixture coefficients.
        means: [M, p] Gaussian centers.
        covariances: [M, p, p] Gaussian covariances.

    Returns:
        [N, M] array of membership probabilities.

    Invariants:
        Memberships are nonnegative, and those of one point sum to 1.
    """
    ...


def m_step(Y: np.ndarray, P: np.ndarray):
    """Refits the Gaussians from Equation 7's statistics using Equation 8.

    Adds 1e-6 to the diagonal of each covariance so that it stays invertible.

    Args:
        Y: [N, p] points to fit.
        P: [N, M] membership probabilities.

    Returns:
        A tuple (weights, means, covariances) of refitted parameters, with
        shapes [M], [M, p] and [M, p, p].

    Invariants:
        The weights form a probability vector. Each covariance equals its
        transpose and has only positive eigenvalues.
    """
    ...


def log_likelihood(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray):
    """Implements Equation 3, using logsumexp over the clusters.

    Args:
        Y: [N, p] points to score.
        weights: [M] mixture coefficients.
        means: [M, p] Gaussian centers.
        covariances: [M, p, p] Gaussian covariances.

    Returns:
        float: The log likelihood, summed (not averaged) over the points.

    Invariants:
        Stays finite for distant outliers. Shuffling the points has no effect.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations: int):
    """Trains the mixture by repeating Equation 6 and then Equations 7 and 8.

    Args:
        Y: [N, p] points to fit.
        weights: [M] mixture coefficients to start from.
        means: [M, p] centers to start from.
        covariances: [M, p, p] covariances to start from.
        num_iterations (int): Exact number of updates.

    Returns:
        weights: [M] trained coefficients.
        means: [M, p] trained centers.
        covariances: [M, p, p] trained covariances.
        history: List with one float per iteration, the log likelihood reached
            by that iteration.

    Invariants:
        No entry of history is lower than the one before, beyond round-off.
    """
    ...
