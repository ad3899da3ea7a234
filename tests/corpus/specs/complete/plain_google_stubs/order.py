"""Part 2 interfaces."""
import numpy as np


def mdl(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> float:
    """Get the complexity-penalized cost of a GMM, per equations (12) and (13).

    Args:
        Y: Dataset the GMM describes, (N, p).
        weights: Learned mode probabilities, (M,).
        means: Learned mode centers, (M, p).
        covariances: Learned mode covariances, (M, p, p).

    Returns:
        Scalar MDL; smaller means a preferable model.

    Postconditions:
        Exceeds the unpenalized cost by precisely 0.5 * L(M) * log(N * p).
    """
    ...


def merge_closest(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> tuple:
    """Shrink the GMM by uniting its two nearest modes, per equations (14), (15), (16).

    Args:
        Y: Dataset, (N, p); len(Y) scales the distance.
        weights: Mode probabilities going in, (M,).
        means: Mode centers going in, (M, p).
        covariances: Mode covariances going in, (M, p, p).

    Returns:
        Tuple of resulting weights (M-1,), means (M-1, p), covariances (M-1, p, p).

    Postconditions:
        Probability mass is conserved at 1, and the united covariance is PD.
    """
    ...


def estimate_order(Y: np.ndarray, max_order: int, initial_means: np.ndarray, num_iterations: int) -> tuple:
    """Find the best mode count by training, scoring (12) and uniting (14)-(16).

    Goes from max_order modes (equal probabilities, eye(p) covariances) to one.

    Args:
        Y: Dataset of unknown order, (N, p).
        max_order: Most modes to consider.
        initial_means: Centers for those modes, (max_order, p).
        num_iterations: Updates to spend on each mode count.

    Returns:
        Tuple of a {M: float} dict of MDLs, a {M: (weights (M,), means (M, p),
        covariances (M, p, p))} dict of GMMs, and a {M: list} dict holding
        num_iterations + 1 per-update MDLs.

    Postconditions:
        The three dicts share the key set range(1, max_order + 1), and each
        list finishes on the MDL reported for its key.
    """
    ...
