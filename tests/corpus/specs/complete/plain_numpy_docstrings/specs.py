"""Specifications for the Gaussian mixture lab (stubs only)."""


def e_step(Y, weights, means, covariances):
    """Calculate class responsibilities according to Eq. (6).

    Works with log densities and subtracts each row maximum before
    exponentiating.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed vectors.
    weights : ndarray of shape (M,)
        Prior probability of each class.
    means : ndarray of shape (M, p)
        Mean vector of each class.
    covariances : ndarray of shape (M, p, p)
        Covariance of each class.

    Returns
    -------
    P : ndarray of shape (N, M)
        Responsibility of class m for observation n.

    Notes
    -----
    Invariants: ``P >= 0`` everywhere and ``P.sum(axis=1)`` is all ones.
    """
    raise NotImplementedError


def m_step(Y, P):
    """Re-estimate the mixture from responsibilities via Eqs. (7) and (8).

    Accumulates weighted counts, sums and outer products, normalizes them,
    and regularizes each covariance diagonal by 1e-6.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed vectors.
    P : ndarray of shape (N, M)
        Row-stochastic responsibilities.

    Returns
    -------
    weights : ndarray of shape (M,)
        New priors.
    means : ndarray of shape (M, p)
        New mean vectors.
    covariances : ndarray of shape (M, p, p)
        New covariances.

    Notes
    -----
    Invariants: ``weights.sum()`` is 1; each covariance equals its transpose
    and has strictly positive eigenvalues.
    """
    raise NotImplementedError


def log_likelihood(Y, weights, means, covariances):
    """Sum the log mixture density over all observations, Eq. (3).

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Points at which the density is evaluated.
    weights : ndarray of shape (M,)
        Class priors.
    means : ndarray of shape (M, p)
        Class mean vectors.
    covariances : ndarray of shape (M, p, p)
        Class covariances.

    Returns
    -------
    float
        log p(y | M, theta), accumulated with logsumexp.

    Notes
    -----
    Invariants: stays finite for outliers; shuffling the rows of Y gives
    the same number.
    """
    raise NotImplementedError


def run_em(Y, weights, means, covariances, num_iterations):
    """Iterate the E-step, Eq. (6), and the M-step, Eqs. (7)-(8).

    Logs Eq. (3) for the initial guess and following each update.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observations to fit.
    weights : ndarray of shape (M,)
        Starting priors.
    means : ndarray of shape (M, p)
        Starting mean vectors.
    covariances : ndarray of shape (M, p, p)
        Starting covariances.
    num_iterations : int
        Count of E/M passes.

    Returns
    -------
    weights : ndarray of shape (M,)
        Final priors.
    means : ndarray of shape (M, p)
        Final mean vectors.
    covariances : ndarray of shape (M, p, p)
        Final covariances.
    lls : list of float, length num_iterations + 1
        Log likelihood trajectory.

    Notes
    -----
    Invariants: ``lls[k + 1] >= lls[k]`` within numerical tolerance, and
    ``lls[-1]`` is the log likelihood of the returned model.
    """
    raise NotImplementedError


def mdl(Y, weights, means, covariances):
    """Score a model by description length, Eqs. (12) and (13).

    Adds half the free-parameter count times log(Np) to the cost.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observations being described.
    weights : ndarray of shape (M,)
        Candidate priors.
    means : ndarray of shape (M, p)
        Candidate mean vectors.
    covariances : ndarray of shape (M, p, p)
        Candidate covariances.

    Returns
    -------
    float
        Penalized negative log likelihood.

    Notes
    -----
    Invariants: finite, and strictly above ``-log_likelihood`` if N*p > 1.
    """
    raise NotImplementedError


def merge_closest(Y, weights, means, covariances):
    """Combine the pair of classes nearest under Eq. (14).

    The combined prior and mean follow Eq. (15), its covariance Eq. (16).

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observations, which supply the sample count.
    weights : ndarray of shape (M,)
        Current priors, at least two.
    means : ndarray of shape (M, p)
        Current mean vectors.
    covariances : ndarray of shape (M, p, p)
        Current covariances.

    Returns
    -------
    weights : ndarray of shape (M - 1,)
        Priors after combining.
    means : ndarray of shape (M - 1, p)
        Mean vectors after combining.
    covariances : ndarray of shape (M - 1, p, p)
        Covariances after combining.

    Notes
    -----
    Invariants: priors add up to one; ``weights @ means`` is conserved;
    all covariances remain positive definite.
    """
    raise NotImplementedError


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Select the model order by fitting and merging downward.

    From equal priors and unit covariances, fit by EM, evaluate Eq. (12),
    then merge by Eqs. (14)-(16), repeating until one class has been fitted.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observations to cluster.
    max_order : int
        Largest order tried.
    initial_means : ndarray of shape (max_order, p)
        Mean vectors seeding the first fit.
    num_iterations : int
        E/M passes spent on every order.

    Returns
    -------
    scores : ndarray of shape (max_order,)
        ``scores[M - 1]`` is MDL(M).
    models : list of tuple, length max_order
        Fitted priors (M,), means (M, p) and covariances (M, p, p).
    curves : ndarray of shape (max_order, num_iterations + 1)
        Per-iteration MDL; column 0 precedes any fitting at that order.

    Notes
    -----
    Invariants: ``scores`` equals ``curves[:, -1]``; ``models[M - 1]`` has
    M classes whose priors total one.
    """
    raise NotImplementedError
