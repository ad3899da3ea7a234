"""Model selection. Sizes: n samples, d features, k components."""


def mdl(Y, weights, means, covariances):
    """
    Rissanen's criterion, Eq. (12), with the free parameters counted by Eq. (13).

    Parameters
    ----------
    Y : (n, d) array_like
        Training set.
    weights, means, covariances : (k,), (k, d), (k, d, d) array_like
        Mixing fractions, locations and covariances of the candidate model.

    Returns
    -------
    value : float
        Description length.

    Invariants
    ----------
    ``value + log_likelihood(...)`` is positive and depends only on n, d and k.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """
    Drop the order by one.

    The pair minimizing Eq. (14) becomes the one Gaussian of Eqs. (15)-(16).

    Parameters
    ----------
    Y : (n, d) array_like
        Training set.
    weights, means, covariances : (k,), (k, d), (k, d, d) array_like
        Mixing fractions, locations and covariances, with k >= 2.

    Returns
    -------
    weights, means, covariances : (k-1,), (k-1, d), (k-1, d, d) ndarray
        The lower-order model.

    Invariants
    ----------
    Mixing fractions add to 1. ``weights @ means`` is the same before and after.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """
    Agglomerative order search.

    From flat fractions and unit covariances, fit, evaluate Eq. (12), merge by
    Eqs. (14)-(16), and go on until one Gaussian has been evaluated.

    Parameters
    ----------
    Y : (n, d) array_like
        Training set.
    max_order : int
        Number of Gaussians at the outset.
    initial_means : (max_order, d) array_like
        Their locations at the outset.
    num_iterations : int
        Sweeps per order.

    Returns
    -------
    values : (max_order,) ndarray
        MDL per order, highest order first.
    models : list of length max_order
        Fitted triples of shapes (k,), (k, d), (k, d, d), in the same sequence.
    curves : (max_order, num_iterations + 1) ndarray
        MDL on entering each order and after each of its sweeps.

    Invariants
    ----------
    ``values == curves[:, -1]``, and rows of `curves` never climb beyond round-off.
    """
    ...
