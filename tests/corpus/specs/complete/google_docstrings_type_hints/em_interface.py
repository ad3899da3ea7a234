"""Specifications for Lab 6, written before any implementation."""

import numpy as np


def e_step(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> np.ndarray:
    """Infers a distribution over the hidden label of each point (Eq. 6).

    Normalization is by log-sum-exp.

    Args:
        Y: Points to be labeled, shape (N, p).
        weights: Label prior, shape (M,).
        means: Per-label mean, shape (M, p).
        covariances: Per-label covariance, shape (M, p, p).

    Returns:
        Label posterior for each point, shape (N, M).

    Ensures:
        Every row is a valid probability distribution: no negatives, sum 1.
    """
    ...


def m_step(Y: np.ndarray, P: np.ndarray) -> tuple:
    """Computes expected statistics (Eq. 7) and the model they imply (Eq. 8).

    A ridge of 1e-6 * I goes on every covariance.

    Args:
        Y: Training points, shape (N, p).
        P: Label posterior for each point, shape (N, M).

    Returns:
        weights: New label prior, shape (M,).
        means: New per-label mean, shape (M, p).
        covariances: New per-label covariance, shape (M, p, p).

    Ensures:
        weights equals the column average of P and so sums to 1.
        A Cholesky factorization of each covariance succeeds.
    """
    ...


def log_likelihood(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> float:
    """Evaluates the marginal log likelihood (Eq. 3) in the log domain.

    Args:
        Y: Points to be scored, shape (N, p).
        weights: Label prior, shape (M,).
        means: Per-label mean, shape (M, p).
        covariances: Per-label covariance, shape (M, p, p).

    Returns:
        The log likelihood summed over points, as a float.

    Ensures:
        An outlier makes the result very negative but never -inf.
    """
    ...


def run_em(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray, num_iterations: int) -> tuple:
    """Trains the mixture by chaining e_step and m_step (Eqs. 6-8).

    Args:
        Y: Training points, shape (N, p).
        weights: Label prior to start from, shape (M,).
        means: Means to start from, shape (M, p).
        covariances: Covariances to start from, shape (M, p, p).
        num_iterations: Number of updates, all of which are carried out.

    Returns:
        weights: Trained prior, shape (M,).
        means: Trained means, shape (M, p).
        covariances: Trained covariances, shape (M, p, p).
        curve: List of num_iterations + 1 floats, the log likelihood (Eq. 3)
            before training and after each update.

    Ensures:
        curve[i + 1] >= curve[i] - tol, with tol at rounding level.
    """
    ...


def mdl(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> float:
    """Trades fit against model size (Eq. 12, with L(M) from Eq. 13).

    Args:
        Y: Points to be scored, shape (N, p).
        weights: Label prior, shape (M,).
        means: Per-label mean, shape (M, p).
        covariances: Per-label covariance, shape (M, p, p).

    Returns:
        The description length, as a float.

    Ensures:
        The result is finite and no smaller than -log_likelihood.
    """
    ...


def merge_closest(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> tuple:
    """Pools the two labels at least distance (Eq. 14) using Eqs. 15 and 16.

    Args:
        Y: Training points, shape (N, p).
        weights: Label prior, shape (M,).
        means: Per-label mean, shape (M, p).
        covariances: Per-label covariance, shape (M, p, p).

    Returns:
        weights: Pooled prior, shape (M - 1,).
        means: Pooled means, shape (M - 1, p).
        covariances: Pooled covariances, shape (M - 1, p, p).

    Raises:
        ValueError: If there is only one label.

    Ensures:
        The pooled label's weight is the sum of the two original weights.
        All covariances remain symmetric positive definite.
    """
    ...


def estimate_order(Y: np.ndarray, max_order: int, initial_means: np.ndarray, num_iterations: int) -> tuple:
    """Trains, scores (Eq. 12) and pools (Eqs. 14-16) until one label is left.

    The first model has a flat prior and identity covariances. Each later one
    is warm-started from the pooled model above it.

    Args:
        Y: Training points, shape (N, p).
        max_order: Number of labels in the first model.
        initial_means: Means of the first model, shape (max_order, p).
        num_iterations: Number of EM updates per model.

    Returns:
        mdl_of: Dict from order M to its final MDL, a float.
        theta_of: Dict from order M to its weights (M,), means (M, p) and
            covariances (M, p, p).
        steps_of: Dict from order M to a list of num_iterations + 1 floats,
            the MDL at the warm start and after each update.

    Ensures:
        All three dicts are keyed by 1..max_order.
        steps_of[M][-1] == mdl_of[M].
    """
    ...
