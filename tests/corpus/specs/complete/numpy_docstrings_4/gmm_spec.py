"""Interfaces for lab 6. N = samples, p = dimension, M = components."""


def e_step(Y, weights, means, covariances):
    """Compute the posterior over labels for every sample, Eq. (6).

    The numerator is built as a log and the denominator is removed by
    subtracting its logsumexp, so small densities cannot underflow to 0/0.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed vectors.
    weights : ndarray of shape (M,)
        Class priors.
    means : ndarray of shape (M, p)
        Class mean vectors.
    covariances : ndarray of shape (M, p, p)
        Class covariance matrices.

    Returns
    -------
    P : ndarray of shape (N, M)
        Posterior probability of class m for sample n.

    Invariants
    ----------
    ``P.sum(axis=1)`` is all ones and ``0 <= P <= 1``.
    """
    ...


def m_step(Y, P):
    """Update the parameters by Eq. (8) from the statistics in Eq. (7).

    A ridge of ``1e-6 * eye(p)`` is included in each covariance.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed vectors.
    P : ndarray of shape (N, M)
        Soft labels from the E-step.

    Returns
    -------
    weights : ndarray of shape (M,)
        Updated priors.
    means : ndarray of shape (M, p)
        Updated mean vectors.
    covariances : ndarray of shape (M, p, p)
        Updated covariance matrices.

    Invariants
    ----------
    ``weights.sum() == 1`` to rounding. ``weights @ means`` matches
    ``Y.mean(axis=0)``. Every covariance has a Cholesky factor.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Score the data under the mixture with Eq. (3), using logsumexp.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed vectors.
    weights : ndarray of shape (M,)
        Class priors.
    means : ndarray of shape (M, p)
        Class mean vectors.
    covariances : ndarray of shape (M, p, p)
        Class covariance matrices.

    Returns
    -------
    float
        Log likelihood, summed (not averaged) over samples.

    Invariants
    ----------
    Always finite. Shuffling the rows of Y has no effect on it.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """Iterate Eqs. (6), (7), (8) a set number of times, with no early exit.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Training data.
    weights : ndarray of shape (M,)
        Initial priors.
    means : ndarray of shape (M, p)
        Initial mean vectors.
    covariances : ndarray of shape (M, p, p)
        Initial covariance matrices.
    num_iterations : int
        Count of E/M cycles.

    Returns
    -------
    weights, means, covariances : ndarrays of shape (M,), (M, p), (M, p, p)
        Parameters after the last cycle.
    lls : list of float, length num_iterations
        Eq. (3) after each cycle.

    Invariants
    ----------
    ``np.diff(lls)`` is nonnegative up to rounding, and ``lls[-1]`` is the
    log likelihood of the returned parameters.
    """
    ...


def mdl(Y, weights, means, covariances):
    """Minimum description length criterion, Eqs. (12) and (13).

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed vectors.
    weights : ndarray of shape (M,)
        Class priors.
    means : ndarray of shape (M, p)
        Class mean vectors.
    covariances : ndarray of shape (M, p, p)
        Class covariance matrices.

    Returns
    -------
    float
        Penalized cost in nats.

    Invariants
    ----------
    ``mdl + log_likelihood`` equals ``0.5 * L * log(N * p)`` whatever the
    parameter values are.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Combine the pair minimizing Eq. (14) according to Eqs. (15), (16).

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed vectors; supplies N.
    weights : ndarray of shape (M,)
        Class priors, with M at least 2.
    means : ndarray of shape (M, p)
        Class mean vectors.
    covariances : ndarray of shape (M, p, p)
        Class covariance matrices.

    Returns
    -------
    weights : ndarray of shape (M - 1,)
        Priors, merged class last.
    means : ndarray of shape (M - 1, p)
        Mean vectors in the same order.
    covariances : ndarray of shape (M - 1, p, p)
        Covariance matrices in the same order.

    Invariants
    ----------
    Priors still add to one. The M - 2 other classes are copied exactly.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Fit each order from max_order to 1 and score it with Eq. (12).

    The first fit uses uniform priors and identity covariances. Later fits
    begin from merge_closest applied to the previous result.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observed vectors.
    max_order : int
        First and largest order.
    initial_means : ndarray of shape (max_order, p)
        Mean vectors that seed the first fit.
    num_iterations : int
        EM cycles spent on each order.

    Returns
    -------
    mdls : ndarray of shape (max_order,)
        ``mdls[M - 1]`` is the final MDL at order M.
    params : list of tuple, length max_order
        ``params[M - 1]`` holds weights (M,), means (M, p), covariances (M, p, p).
    curves : ndarray of shape (max_order, num_iterations + 1)
        Row M - 1 is the MDL at the start of order M and after each cycle.

    Invariants
    ----------
    ``curves[:, -1]`` equals ``mdls``. Each row is non-increasing to rounding.
    """
    ...
