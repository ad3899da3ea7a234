"""EM building blocks. Sizes: n samples, d features, k components."""


def e_step(Y, weights, means, covariances):
    """
    Expectation step.

    Fills in the membership table of Eq. (6) from log densities.

    Parameters
    ----------
    Y : (n, d) array_like
        Training set.
    weights : (k,) array_like
        Mixing fractions.
    means : (k, d) array_like
        Location of each Gaussian.
    covariances : (k, d, d) array_like
        Covariance of each Gaussian.

    Returns
    -------
    resp : (n, k) ndarray
        Membership probabilities. Guaranteed non-negative, with unit row sums.
    """
    ...


def m_step(Y, P):
    """
    Maximization step.

    Reduces the data to the statistics of Eq. (7) and applies Eq. (8), loading
    each diagonal with 1e-6.

    Parameters
    ----------
    Y : (n, d) array_like
        Training set.
    P : (n, k) array_like
        Membership probabilities.

    Returns
    -------
    weights : (k,) ndarray
        Revised mixing fractions.
    means : (k, d) ndarray
        Revised locations.
    covariances : (k, d, d) ndarray
        Revised covariances.

    Invariants
    ----------
    Mixing fractions add to 1. Covariance matrices are symmetric and invertible.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """
    Goodness of fit, Eq. (3), computed with logsumexp.

    Parameters
    ----------
    Y, weights, means, covariances
        Same meaning and shape as for `e_step`.

    Returns
    -------
    ll : float
        Log density of the training set.

    Invariants
    ----------
    Finite even with outliers. Permuting the Gaussians leaves it the same.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """
    Full EM fit.

    Each sweep is Eq. (6) and then Eqs. (7)-(8); Eq. (3) is saved after it.

    Parameters
    ----------
    Y : (n, d) array_like
        Training set.
    weights, means, covariances : (k,), (k, d), (k, d, d) array_like
        Model to start from.
    num_iterations : int
        Sweeps to perform.

    Returns
    -------
    weights, means, covariances : (k,), (k, d), (k, d, d) ndarray
        Model after the last sweep.
    lls : (num_iterations,) list
        Log likelihood after each sweep.

    Invariants
    ----------
    ``np.diff(lls) >= 0`` apart from round-off.

    See Also
    --------
    estimate_order : For an unknown number of components.
    """
    ...
