"""Interfaces for EM clustering and MDL order selection."""
import numpy as np


def e_step(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> np.ndarray:
    """Expectation step: responsibilities of the components for the data (Equation 6).

    Args:
        Y: Observed feature vectors, (N, p).
        weights: Prior probability assigned to each Gaussian, (M,).
        means: Expected value of each Gaussian, (M, p).
        covariances: One covariance per Gaussian, (M, p, p).

    Returns:
        Responsibility matrix P, (N, M).

    Invariants:
        * Row sums of P equal one to floating-point accuracy.
        * No element falls outside the unit interval.
    """
    ...


def m_step(Y: np.ndarray, P: np.ndarray) -> tuple:
    """Maximization step: weighted moments (Equation 7) give the ML parameters (Equation 8).

    Covariances are stabilized by a 1e-6 multiple of the identity.

    Args:
        Y: Observed feature vectors, (N, p).
        P: Responsibilities with normalized rows, (N, M).

    Returns:
        weights: Maximizing priors, (M,).
        means: Maximizing expected values, (M, p).
        covariances: Maximizing covariance estimates, (M, p, p).

    Invariants:
        * The priors are normalized, so they add to 1.
        * weights @ means equals the column average of Y.
        * All covariance estimates are symmetric PD.
    """
    ...


def log_likelihood(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> float:
    """Total log-likelihood of a Gaussian mixture on a data set (Equation 3).

    Args:
        Y: Feature vectors to assess, (N, p).
        weights: Priors, (M,).
        means: Gaussian centers, (M, p).
        covariances: Gaussian covariances, (M, p, p).

    Returns:
        Scalar sum of the per-vector log densities.

    Invariants:
        * Remains finite even where the raw densities would underflow.
    """
    ...


def run_em(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray, num_iterations: int) -> tuple:
    """Train the mixture with repeated E (Equation 6) and M (Equations 7, 8) steps.

    Equation 3 is evaluated before training and whenever a step pair completes.

    Args:
        Y: Training vectors, (N, p).
        weights: Untrained priors, (M,).
        means: Untrained centers, (M, p).
        covariances: Untrained covariances, (M, p, p).
        num_iterations: Integer number of step pairs.

    Returns:
        The trained weights (M,), means (M, p) and covariances (M, p, p), followed
        by the log-likelihood curve as a list of num_iterations + 1 floats.

    Invariants:
        * The curve has no downward step larger than numerical noise.
        * Zero iterations returns the parameters as given.
    """
    ...


def mdl(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> float:
    """Penalize the negative log-likelihood for model size (Equations 12 and 13).

    Args:
        Y: Vectors used in training, (N, p).
        weights: Trained priors, (M,).
        means: Trained centers, (M, p).
        covariances: Trained covariances, (M, p, p).

    Returns:
        Scalar MDL objective.

    Invariants:
        * For Np > 1 the objective is strictly above the plain cost.
    """
    ...


def merge_closest(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> tuple:
    """Combine the least distant Gaussians (Equation 14) into a single one (Equations 15, 16).

    Args:
        Y: Vectors whose number scales the distance, (N, p).
        weights: Priors going in, (M,).
        means: Centers going in, (M, p).
        covariances: Covariances going in, (M, p, p).

    Returns:
        The smaller mixture's weights (M - 1,), means (M - 1, p) and
        covariances (M - 1, p, p).

    Invariants:
        * Combining does not alter the sum of the priors.
        * The M - 2 uninvolved Gaussians are passed through.
    """
    ...


def estimate_order(Y: np.ndarray, max_order: int, initial_means: np.ndarray, num_iterations: int) -> tuple:
    """Select M by training, scoring (Equation 12) and merging (Equations 14-16) down to M = 1.

    Args:
        Y: Vectors to be clustered, (N, p).
        max_order: Integer size of the first mixture.
        initial_means: Centers of the first mixture, (max_order, p).
        num_iterations: Integer training length for every mixture.

    Returns:
        order_mdl: Dict of float objectives, one per M.
        order_params: Dict of trained (M,), (M, p), (M, p, p) arrays, one triple per M.
        iter_mdl: List of float objectives recorded during training.

    Invariants:
        * The two dicts cover the same orders, namely range(1, max_order + 1).
    """
    ...
