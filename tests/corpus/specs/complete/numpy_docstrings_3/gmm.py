"""Gaussian mixture fitting and order selection (interfaces only)."""


def e_step(Y, weights, means, covariances):
    """Soft-assign the samples to components with equation (6).

    Parameters
    ----------
    Y : ndarray, shape (N, p)
        Observed vectors.
    weights : ndarray, shape (M,)
        Mixing probabilities.
    means : ndarray, shape (M, p)
        Gaussian centers.
    covariances : ndarray, shape (M, p, p)
        Gaussian covariance matrices.

    Returns
    -------
    P : ndarray, shape (N, M)
        Posterior probability of each component for each sample.

    Notes
    -----
    ``P.sum(axis=1)`` is all ones and ``P >= 0``. Log-sum-exp keeps the
    result finite for distant points.
    """
    ...


def m_step(Y, P):
    """Refit the mixture from soft labels, equations (7) and (8), plus 1e-6 I.

    Parameters
    ----------
    Y : ndarray, shape (N, p)
        Observed vectors.
    P : ndarray, shape (N, M)
        Soft labels from the E-step.

    Returns
    -------
    weights : ndarray, shape (M,)
        Soft class fractions.
    means : ndarray, shape (M, p)
        Weighted sample means.
    covariances : ndarray, shape (M, p, p)
        Weighted sample covariances with the ridge added.

    Notes
    -----
    The weights always sum to one, and each covariance is symmetric
    positive definite.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Evaluate equation (3) in the log domain.

    Parameters
    ----------
    Y : ndarray, shape (N, p)
        Observed vectors.
    weights : ndarray, shape (M,)
        Mixing probabilities.
    means : ndarray, shape (M, p)
        Gaussian centers.
    covariances : ndarray, shape (M, p, p)
        Gaussian covariance matrices.

    Returns
    -------
    float
        Log likelihood of the full data set.

    Notes
    -----
    Always finite. Stacking two copies of the data doubles the value.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """Iterate equations (6), (7) and (8), tracking equation (3).

    Parameters
    ----------
    Y : ndarray, shape (N, p)
        Observed vectors.
    weights : ndarray, shape (M,)
        Initial mixing probabilities.
    means : ndarray, shape (M, p)
        Initial centers.
    covariances : ndarray, shape (M, p, p)
        Initial covariance matrices.
    num_iterations : int
        Exact number of E/M pairs.

    Returns
    -------
    weights : ndarray, shape (M,)
        Final mixing probabilities.
    means : ndarray, shape (M, p)
        Final centers.
    covariances : ndarray, shape (M, p, p)
        Final covariance matrices.
    lls : list of float, length num_iterations + 1
        Log likelihood at the start and after each pair.

    Notes
    -----
    ``np.diff(lls)`` is nonnegative apart from round-off.
    """
    ...


def mdl(Y, weights, means, covariances):
    """Compute the description length, equation (12), with L(M) from (13).

    Parameters
    ----------
    Y : ndarray, shape (N, p)
        Observed vectors.
    weights : ndarray, shape (M,)
        Mixing probabilities.
    means : ndarray, shape (M, p)
        Gaussian centers.
    covariances : ndarray, shape (M, p, p)
        Gaussian covariance matrices.

    Returns
    -------
    float
        Penalized cost; lower is better.

    Notes
    -----
    Adding the log likelihood to the result always leaves 0.5 L(M) log(Np).
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Collapse the pair nearest under equation (14), using (15) and (16).

    Parameters
    ----------
    Y : ndarray, shape (N, p)
        Observed vectors, needed for the sample count.
    weights : ndarray, shape (M,)
        Mixing probabilities, at least two.
    means : ndarray, shape (M, p)
        Gaussian centers.
    covariances : ndarray, shape (M, p, p)
        Gaussian covariance matrices.

    Returns
    -------
    weights : ndarray, shape (M - 1,)
        Mixing probabilities after the merge.
    means : ndarray, shape (M - 1, p)
        Centers after the merge.
    covariances : ndarray, shape (M - 1, p, p)
        Covariance matrices after the merge.

    Notes
    -----
    The weights still sum to one, and M - 2 components come through unchanged.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Fit, score by equation (12) and merge by (14)-(16), down to order 1.

    The first model has uniform weights and identity covariances.

    Parameters
    ----------
    Y : ndarray, shape (N, p)
        Observed vectors.
    max_order : int
        Order of the first model.
    initial_means : ndarray, shape (max_order, p)
        Centers of the first model.
    num_iterations : int
        EM iterations spent on each order.

    Returns
    -------
    mdl_values : ndarray, shape (max_order,)
        Entry M - 1 is the final MDL at order M.
    params : list of tuple, length max_order
        Entry M - 1 is the fitted weights (M,), means (M, p), covariances (M, p, p).
    curve : ndarray, shape (max_order, num_iterations + 1)
        Row M - 1 is the MDL at order M, before EM and after each iteration.

    Notes
    -----
    ``curve[:, -1]`` equals ``mdl_values``, and each row of ``curve`` is
    non-increasing to rounding.
    """
    ...
