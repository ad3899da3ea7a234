"""Specifications for the Gaussian mixture lab. Bodies are left out on purpose."""


def e_step(Y, weights, means, covariances):
    """Compute soft cluster assignments.

    Implements Eq. (6), with the component densities of Eq. (1).

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed vectors.
    weights : ndarray of shape (M,)
        Mixing proportions.
    means : ndarray of shape (M, p)
        Component mean vectors.
    covariances : ndarray of shape (M, p, p)
        Component covariance matrices.

    Returns
    -------
    P : ndarray of shape (N, M)
        Posterior probability of each component for each sample.

    Invariants
    ----------
    ``P >= 0`` and ``P.sum(axis=1)`` is a vector of ones.

    Notes
    -----
    Densities are kept as logarithms until after normalisation. Use
    ``slogdet`` and ``solve`` instead of ``det`` and ``inv``.
    """
    ...


def m_step(Y, P):
    """Re-estimate the mixture from soft assignments.

    Forms the expected sufficient statistics of Eq. (7) and plugs them into
    Eq. (8). A ridge of 1e-6 * I goes on each covariance.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed vectors.
    P : ndarray of shape (N, M)
        Soft assignments. No column may be entirely zero.

    Returns
    -------
    weights : ndarray of shape (M,)
        New mixing proportions.
    means : ndarray of shape (M, p)
        New mean vectors.
    covariances : ndarray of shape (M, p, p)
        New covariance matrices.

    Invariants
    ----------
    ``weights.sum()`` is 1, and ``weights @ means`` equals ``Y.mean(axis=0)``.
    Each covariance equals its own transpose.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Score a data set under a mixture, following Eq. (3).

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed vectors.
    weights : ndarray of shape (M,)
        Mixing proportions.
    means : ndarray of shape (M, p)
        Component mean vectors.
    covariances : ndarray of shape (M, p, p)
        Component covariance matrices.

    Returns
    -------
    float
        Natural log of the joint density of all the rows.

    Invariants
    ----------
    Additive over samples: stacking two data sets adds their values.
    Finite even when a sample is a distant outlier.

    Notes
    -----
    Reduce over components with ``scipy.special.logsumexp``.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """Fit a mixture of fixed order.

    Each iteration is Eq. (6) followed by Eqs. (7)-(8), after which Eq. (3)
    is evaluated and stored.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed vectors.
    weights : ndarray of shape (M,)
        Initial mixing proportions.
    means : ndarray of shape (M, p)
        Initial mean vectors.
    covariances : ndarray of shape (M, p, p)
        Initial covariance matrices.
    num_iterations : int
        Exact number of iterations.

    Returns
    -------
    weights : ndarray of shape (M,)
        Final mixing proportions.
    means : ndarray of shape (M, p)
        Final mean vectors.
    covariances : ndarray of shape (M, p, p)
        Final covariance matrices.
    lls : list of float, length num_iterations
        Log likelihood after each iteration.

    Invariants
    ----------
    ``lls`` is nondecreasing to within rounding. The final weights add to one.
    """
    ...


def mdl(Y, weights, means, covariances):
    """Minimum description length of a fitted mixture, Eqs. (12) and (13).

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed vectors.
    weights : ndarray of shape (M,)
        Mixing proportions.
    means : ndarray of shape (M, p)
        Component mean vectors.
    covariances : ndarray of shape (M, p, p)
        Component covariance matrices.

    Returns
    -------
    float
        Penalised cost. Lower is better.

    Invariants
    ----------
    Of two models with equal likelihood, the one with more components has
    the larger value.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Reduce the order by one.

    The pair minimising Eq. (14) is combined according to Eqs. (15)-(16).

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed vectors; only the row count is read.
    weights : ndarray of shape (M,)
        Mixing proportions, M >= 2.
    means : ndarray of shape (M, p)
        Component mean vectors.
    covariances : ndarray of shape (M, p, p)
        Component covariance matrices.

    Returns
    -------
    weights : ndarray of shape (M - 1,)
        Proportions after the merge.
    means : ndarray of shape (M - 1, p)
        Mean vectors after the merge.
    covariances : ndarray of shape (M - 1, p, p)
        Covariance matrices after the merge.

    Invariants
    ----------
    The mean and covariance of the mixture as a whole are preserved.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Search over model orders by repeated fitting and merging.

    Starts from flat weights and identity covariances. Every order is fitted
    with `run_em`, scored with Eq. (12), and shrunk with Eqs. (14)-(16) to
    seed the next. No merge follows order 1.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed vectors.
    max_order : int
        Highest order tried.
    initial_means : ndarray of shape (max_order, p)
        Mean vectors for the first fit.
    num_iterations : int
        EM iterations spent on each order.

    Returns
    -------
    mdl_values : ndarray of shape (max_order,)
        Element M - 1 is the score of order M.
    params : list of tuple, length max_order
        Element M - 1 holds the fitted weights (M,), means (M, p) and
        covariances (M, p, p).
    trace : ndarray of shape (max_order, num_iterations)
        Row M - 1 is the MDL after each iteration at order M.

    Invariants
    ----------
    ``trace[:, -1]`` equals ``mdl_values``. Along a row, ``trace`` does not
    increase beyond rounding.
    """
    ...
