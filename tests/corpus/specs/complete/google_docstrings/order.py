"""Part 2: choosing the number of clusters."""


def mdl(Y, weights, means, covariances):
    """Adds the size penalty to the cost (Equations 12 and 13).

    Args:
        Y: [N, p] points to score.
        weights: [M] mixture coefficients.
        means: [M, p] Gaussian centers.
        covariances: [M, p, p] Gaussian covariances.

    Returns:
        float: Description length in nats.

    Invariants:
        Greater than the cost by a margin that grows with M.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Joins the two Gaussians closest under Equation 14 via Equations 15-16.

    Args:
        Y: [N, p] points; only the count matters.
        weights: [M] mixture coefficients.
        means: [M, p] Gaussian centers.
        covariances: [M, p, p] Gaussian covariances.

    Returns:
        A tuple (weights, means, covariances) for the joined model, with shapes
        [M-1], [M-1, p] and [M-1, p, p]. The new Gaussian is placed last.

    Raises:
        ValueError: If there is only one Gaussian.

    Invariants:
        The weights still sum to 1 and the covariances stay positive definite.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Fits, scores (Equation 12) and merges (Equations 14-16) down to one cluster.

    The first model has equal weights and identity covariances.

    Args:
        Y: [N, p] points to fit.
        max_order (int): Cluster count of the first model.
        initial_means: [max_order, p] centers of the first model.
        num_iterations (int): EM updates for each cluster count.

    Returns:
        A list of max_order dicts, biggest model first, with keys "M" (int),
        "mdl" (float), "weights" [M], "means" [M, p], "covariances" [M, p, p]
        and "curve" (num_iterations + 1 floats: the MDL before the first update
        and after each update).

    Invariants:
        "M" drops by exactly one from each dict to the next and ends at 1.
        "mdl" always equals the final value of "curve".
    """
    ...
