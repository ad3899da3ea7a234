"""Part 1 interfaces. Array sizes use N samples, p dims, M modes."""
import numpy as np


def e_step(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> np.ndarray:
    """Get P(X_n = m | y_n, theta) for all n and m, per equation (6).

    Uses the logsumexp trick rather than raw pdf values.

    Args:
        Y: Dataset, (N, p).
        weights: Mode probabilities, (M,).
        means: Mode centers, (M, p).
        covariances: Mode covariances, (M, p, p).

    Returns:
        Posterior matrix P, (N, M).

    Postconditions:
        Values are probabilities, and summing across modes gives 1.0 per sample.
    """
    ...


def m_step(Y: np.ndarray, P: np.ndarray) -> tuple:
    """Get new theta from posterior-weighted statistics, per equations (7) and (8).

    A jitter of 1e-6 * eye(p) keeps covariances from collapsing.

    Args:
        Y: Dataset, (N, p).
        P: Posterior matrix, (N, M).

    Returns:
        Tuple of new weights (M,), new means (M, p), new covariances (M, p, p).

    Postconditions:
        Weights are a valid pmf. Covariances are symmetric and PD.
    """
    ...


def log_likelihood(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> float:
    """Get the dataset's log probability under the GMM, per equation (3).

    Args:
        Y: Dataset to be scored, (N, p).
        weights: GMM mode probabilities, (M,).
        means: GMM mode centers, (M, p).
        covariances: GMM mode covariances, (M, p, p).

    Returns:
        Scalar log likelihood, summed and not averaged.

    Postconditions:
        No overflow to inf or NaN. Matches a multivariate normal logpdf sum
        if there is only one mode.
    """
    ...


def run_em(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray, num_iterations: int) -> tuple:
    """Train the GMM with repeated E (6) and M (7), (8) updates, monitoring equation (3).

    Args:
        Y: Dataset to learn from, (N, p).
        weights: Mode probabilities at initialization, (M,).
        means: Mode centers at initialization, (M, p).
        covariances: Mode covariances at initialization, (M, p, p).
        num_iterations: Number of updates; there is no early stopping.

    Returns:
        Tuple of learned weights (M,), means (M, p), covariances (M, p, p),
        and a list of num_iterations + 1 log likelihoods, initialization first.

    Postconditions:
        Successive differences of the list are >= 0, barring tiny float error.
        Learned weights remain a valid pmf.
    """
    ...
