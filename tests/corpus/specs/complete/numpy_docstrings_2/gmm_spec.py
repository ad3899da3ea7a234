"""Gaussian mixture fitting and order selection: interfaces only.

N samples, p features, M components.
"""


def e_step(Y, weights, means, covariances):
    """Compute responsibilities according to equation (6).

    Works with log densities and normalizes by log-sum-exp.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed samples.
    weights : ndarray of shape (M,)
        Component priors.
    means : ndarray of shape (M, p)
        Component mean vectors.
    covariances : ndarray of shape (M, p, p)
        Component covariance matrices.

    Returns
    -------
    P : ndarray of shape (N, M)
        Posterior probability of each component given each sample.

    Notes
    -----
    The output satisfies ``0 <= P <= 1`` and ``P.sum(axis=1) == 1`` up to
    floating point error.
    """
    ...


def m_step(Y, P):
    """Re-estimate the mixture from the statistics (7) using equation (8).

    A ridge of ``1e-6 * I`` goes on each covariance.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed samples.
    P : ndarray of shape (N, M)
        Responsibilities from the E-step.

    Returns
    -------
    weights : ndarray of shape (M,)
        New priors.
    means : ndarray of shape (M, p)
        New mean vectors.
    covariances : ndarray of shape (M, p, p)
        New covariance matrices.

    Notes
    -----
    The returned weights always sum to one, and every covariance is
    symmetric and positive definite.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Evaluate equation (3) stably with log-sum-exp.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Samples to be scored.
    weights : ndarray of shape (M,)
        Prior probability of each component.
    means : ndarray of shape (M, p)
        Component mean vectors.
    covariances : ndarray of shape (M, p, p)
        Component covariance matrices.

    Returns
    -------
    float
        Natural log of the density of the entire data set.

    Notes
    -----
    The result is always finite. Stacking two data sets adds their values.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """Iterate equations (6), (7) and (8), logging equation (3).

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Samples to be fitted.
    weights : ndarray of shape (M,)
        Initial priors.
    means : ndarray of shape (M, p)
        Initial mean vectors.
    covariances : ndarray of shape (M, p, p)
        Initial covariance matrices.
    num_iterations : int
        Exact number of EM iterations.

    Returns
    -------
    weights : ndarray of shape (M,)
        Fitted priors.
    means : ndarray of shape (M, p)
        Fitted mean vectors.
    covariances : ndarray of shape (M, p, p)
        Fitted covariance matrices.
    lls : list of float, length num_iterations + 1
        Log likelihood of the initial guess and of every iterate.

    Notes
    -----
    ``lls`` is monotonically non-decreasing, up to round-off.
    """
    ...


def mdl(Y, weights, means, covariances):
    """Score a mixture with the MDL criterion, equations (12) and (13).

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed samples.
    weights : ndarray of shape (M,)
        Component priors.
    means : ndarray of shape (M, p)
        Component mean vectors.
    covariances : ndarray of shape (M, p, p)
        Component covariance matrices.

    Returns
    -------
    float
        Description length in nats.

    Notes
    -----
    Never smaller than ``-log_likelihood(...)``, and unaffected by the order
    in which the components are listed.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Fuse the pair minimizing equation (14) via equations (15) and (16).

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed samples, needed for their count.
    weights : ndarray of shape (M,)
        Component priors, M >= 2.
    means : ndarray of shape (M, p)
        Component mean vectors.
    covariances : ndarray of shape (M, p, p)
        Component covariance matrices.

    Returns
    -------
    weights : ndarray of shape (M - 1,)
        Priors after fusing.
    means : ndarray of shape (M - 1, p)
        Mean vectors after fusing.
    covariances : ndarray of shape (M - 1, p, p)
        Covariance matrices after fusing.

    Notes
    -----
    Total weight, overall mean and overall covariance of the mixture are
    preserved. The fused covariance is positive definite.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Search the orders max_order, ..., 1 for the least MDL, equation (12).

    The first fit uses uniform priors and identity covariances. Every later
    fit starts from merge_closest, equations (14)-(16), of the one before.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed samples.
    max_order : int
        Number of components in the first fit.
    initial_means : ndarray of shape (max_order, p)
        Mean vectors the first fit starts from.
    num_iterations : int
        EM iterations spent on each order.

    Returns
    -------
    mdl_values : ndarray of shape (max_order,)
        Entry M - 1 is the final MDL of order M.
    params : list of tuple, length max_order
        Entry M - 1 holds weights (M,), means (M, p), covariances (M, p, p).
    curves : ndarray of shape (max_order, num_iterations + 1)
        Row M - 1 is the MDL of order M at its start and after each iteration.

    Notes
    -----
    ``curves[:, -1]`` equals ``mdl_values``, and each row of ``curves`` is
    non-increasing up to round-off.
    """
    ...
