"""Lab 6 stubs. Everything is a torch.float64 tensor unless noted."""
import torch


def e_step(Y, weights, means, covariances):
    """Soft-assigns samples to clusters using equation 6 and torch.logsumexp.

    Args:
        Y: [N, p] batch of samples.
        weights: [M] cluster priors.
        means: [M, p] cluster centers.
        covariances: [M, p, p] cluster covariance matrices.

    Returns:
        [N, M] tensor of posterior probabilities.

    Ensures:
        Summing over dim 1 gives ones. There are no negative or NaN entries.
    """
    ...


def m_step(Y, P):
    """Refits the clusters from equations 7 and 8, adding 1e-6 * I jitter.

    Args:
        Y: [N, p] batch of samples.
        P: [N, M] soft assignments.

    Returns:
        Tuple of new weights [M], new means [M, p], new covariances [M, p, p].

    Ensures:
        The weights lie on the probability simplex. Each covariance equals its
        transpose and is positive definite.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Sums the per-sample mixture log density, equation 3, via logsumexp.

    Args:
        Y: [N, p] batch of samples.
        weights: [M] cluster priors.
        means: [M, p] cluster centers.
        covariances: [M, p, p] cluster covariance matrices.

    Returns:
        The log likelihood as a Python float.

    Ensures:
        Neither inf nor NaN. Splitting the batch and adding the pieces gives
        the same number.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """Trains the mixture by repeating equations 6, 7 and 8.

    Args:
        Y: [N, p] batch of samples.
        weights: [M] priors to start from.
        means: [M, p] centers to start from.
        covariances: [M, p, p] covariance matrices to start from.
        num_iterations (int): Number of training steps, all of which are run.

    Returns:
        Trained weights [M], means [M, p], covariances [M, p, p], and a list of
        num_iterations floats with the log likelihood after each step.

    Ensures:
        The cost (minus the log likelihood) never increases beyond round-off.
    """
    ...


def mdl(Y, weights, means, covariances):
    """Penalizes the cost for model size, equations 12 and 13.

    Args:
        Y: [N, p] batch of samples.
        weights: [M] cluster priors.
        means: [M, p] cluster centers.
        covariances: [M, p, p] cluster covariance matrices.

    Returns:
        The MDL score as a Python float.

    Ensures:
        Of two models with equal likelihood, the larger one scores higher.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Collapses the nearest pair (equation 14) into one (equations 15, 16).

    Args:
        Y: [N, p] batch of samples, read only for its length.
        weights: [M] cluster priors.
        means: [M, p] cluster centers.
        covariances: [M, p, p] cluster covariance matrices.

    Returns:
        Reduced weights [M-1], means [M-1, p] and covariances [M-1, p, p].

    Raises:
        ValueError: If there is only one cluster.

    Ensures:
        The first two moments of the whole mixture are preserved, and the
        weights sum to 1.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Sweeps the order downward, scoring each fit with equation 12.

    Priors begin uniform and covariances begin at the identity. Each order is
    trained with run_em and then shrunk with merge_closest, down to order 1.

    Args:
        Y: [N, p] batch of samples.
        max_order (int): Cluster count at the top of the sweep.
        initial_means: [max_order, p] centers at the top of the sweep.
        num_iterations (int): Training steps per order.

    Returns:
        A dict from order M to (MDL float, weights [M], means [M, p],
        covariances [M, p, p]), and a list of floats with the MDL after every
        step and every merge.

    Ensures:
        No order is skipped. Each stored set of weights sums to 1.
    """
    ...
