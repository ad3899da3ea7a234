"""Lab 6 interface, in torch float64.

Shapes used by every function below:
    Y            (N, p)     one observation per row
    weights      (M,)       probability of each mixture component
    means        (M, p)     center of each component
    covariances  (M, p, p)  covariance matrix of each component
    P            (N, M)     posterior over components for each observation
"""

from torch import Tensor


def e_step(Y: Tensor, weights: Tensor, means: Tensor, covariances: Tensor) -> Tensor:
    """Softmax over components of log weight plus log density; this is eq. (6).

    Args:
        Y (Tensor): Observations.
        weights (Tensor): Current component probabilities.
        means (Tensor): Current centers.
        covariances (Tensor): Current covariance matrices.

    Returns:
        Tensor: The posterior P.

    Note:
        P.sum(dim=1) equals 1 everywhere and P.min() is at least 0.
    """
    ...


def m_step(Y: Tensor, P: Tensor) -> tuple:
    """Weighted moment estimates, eqs. (7) and (8), with a 1e-6 * eye(p) jitter.

    Args:
        Y (Tensor): Observations.
        P (Tensor): Posterior from the E-step.

    Returns:
        tuple: Re-estimated weights, means and covariances.

    Note:
        weights.sum() equals 1 and every covariance is symmetric positive definite.
    """
    ...


def log_likelihood(Y: Tensor, weights: Tensor, means: Tensor, covariances: Tensor) -> float:
    """Eq. (3), by torch.logsumexp across components and a sum across rows.

    Args:
        Y (Tensor): Observations.
        weights (Tensor): Component probabilities.
        means (Tensor): Centers.
        covariances (Tensor): Covariance matrices.

    Returns:
        float: Log likelihood of the observations.

    Note:
        Never inf or nan, and identical for any ordering of the components.
    """
    ...


def run_em(Y: Tensor, weights: Tensor, means: Tensor, covariances: Tensor, num_iterations: int) -> tuple:
    """Training loop around eq. (6) and eqs. (7), (8), logging eq. (3).

    Args:
        Y (Tensor): Observations.
        weights (Tensor): Initial component probabilities.
        means (Tensor): Initial centers.
        covariances (Tensor): Initial covariance matrices.
        num_iterations (int): Epochs to train for.

    Returns:
        tuple: Trained weights, means and covariances, then a list[float] of
        num_iterations + 1 log likelihoods whose first item precedes training.

    Note:
        The log likelihood cannot fall from one epoch to the next, round-off aside.
    """
    ...


def mdl(Y: Tensor, weights: Tensor, means: Tensor, covariances: Tensor) -> float:
    """Regularized loss of eq. (12); eq. (13) gives the model size.

    Args:
        Y (Tensor): Observations.
        weights (Tensor): Component probabilities.
        means (Tensor): Centers.
        covariances (Tensor): Covariance matrices.

    Returns:
        float: Description length.

    Note:
        Always at least -log_likelihood for the same arguments.
    """
    ...


def merge_closest(Y: Tensor, weights: Tensor, means: Tensor, covariances: Tensor) -> tuple:
    """Prune the model: eq. (14) picks two components, eqs. (15)-(16) fuse them.

    Args:
        Y (Tensor): Observations.
        weights (Tensor): Component probabilities, two or more.
        means (Tensor): Centers.
        covariances (Tensor): Covariance matrices.

    Returns:
        tuple: Pruned weights, means and covariances, whose first dimension is
        M - 1 instead of M.

    Note:
        weights.sum() remains 1, and the other components are passed through unchanged.
    """
    ...


def estimate_order(Y: Tensor, max_order: int, initial_means: Tensor, num_iterations: int) -> tuple:
    """Train, evaluate eq. (12) and prune by eqs. (14)-(16) until M is 1.

    Weights start uniform and covariances start at eye(p).

    Args:
        Y (Tensor): Observations.
        max_order (int): Components in the biggest model.
        initial_means (Tensor): Its starting centers, (max_order, p).
        num_iterations (int): Epochs per model.

    Returns:
        tuple: A dict[int, float] of MDL by order; a dict[int, tuple] of the
        weights, means and covariances by order; and a list[float] of the MDL
        after each epoch and each pruning.

    Note:
        Both dicts cover every order from 1 to max_order, and the model under
        key M has exactly M components.
    """
    ...
