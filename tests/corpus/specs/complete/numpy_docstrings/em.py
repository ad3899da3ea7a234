"""Gaussian mixture fitting and order selection: specifications only."""


def e_step(Y, weights, means, covariances):
    """Compute the responsibilities of equation (6) in the log domain.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observations.
    weights : ndarray of shape (M,)
        Component priors.
    means : ndarray of shape (M, p)
        Component means.
    covariances : ndarray of shape (M, p, p)
        Component covariance matrices.

    Returns
    -------
    P : ndarray of shape (N, M)
        Probability that observation n came from component m.

    Notes
    -----
    Rows of P sum to one and all entries lie in [0, 1].
    """
    ...


def m_step(Y, P):
    """Update the mixture from soft labels, equations (7) and (8).

    A ridge of 1e-6 * I goes on each covariance.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observations.
    P : ndarray of shape (N, M)
        Responsibilities.

    Returns
    -------
    weights : ndarray of shape (M,)
        Share of the total responsibility held by each component.
    means : ndarray of shape (M, p)
        Responsibility-weighted averages.
    covariances : ndarray of shape (M, p, p)
        Responsibility-weighted covariances.

    Notes
    -----
    The weights sum to one, and every covariance is symmetric positive definite.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Evaluate equation (3) with the log-sum-exp trick.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observations.
    weights : ndarray of shape (M,)
        Prior probabilities of the components.
    means : ndarray of shape (M, p)
        Component means.
    covariances : ndarray of shape (M, p, p)
        Component covariance matrices.

    Returns
    -------
    float
        Natural log of the density of the whole data set.

    Notes
    -----
    Always finite, and invariant to relabeling the components.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """Iterate the E-step (6) and M-step (7)-(8) a fixed number of times.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observations.
    weights : ndarray of shape (M,)
        Initial priors.
    means : ndarray of shape (M, p)
        Initial means.
    covariances : ndarray of shape (M, p, p)
        Initial covariances.
    num_iterations : int
        Number of E/M rounds.

    Returns
    -------
    weights : ndarray of shape (M,)
        Fitted priors.
    means : ndarray of shape (M, p)
        Fitted means.
    covariances : ndarray of shape (M, p, p)
        Fitted covariances.
    log_liks : list of float, length num_iterations + 1
        Equation (3) before the first round and after each one.

    Notes
    -----
    ``log_liks[k + 1] >= log_liks[k]`` up to floating point error.
    """
    ...


def mdl(Y, weights, means, covariances):
    """Minimum description length of a model, equations (12) and (13).

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observations.
    weights : ndarray of shape (M,)
        Component priors.
    means : ndarray of shape (M, p)
        Component means.
    covariances : ndarray of shape (M, p, p)
        Component covariance matrices.

    Returns
    -------
    float
        Penalized negative log likelihood.

    Notes
    -----
    The result plus the log likelihood always equals L(M) * log(N * p) / 2.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Combine the pair with least distance (14), following (15) and (16).

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observations, needed for the sample count.
    weights : ndarray of shape (M,)
        Component priors, M >= 2.
    means : ndarray of shape (M, p)
        Component means.
    covariances : ndarray of shape (M, p, p)
        Component covariance matrices.

    Returns
    -------
    weights : ndarray of shape (M - 1,)
        Priors of the smaller model.
    means : ndarray of shape (M - 1, p)
        Means of the smaller model.
    covariances : ndarray of shape (M - 1, p, p)
        Covariances of the smaller model.

    Notes
    -----
    The priors still sum to one. Components not in the pair are unchanged.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Search over model orders by running EM and merging.

    Begins with uniform priors and identity covariances. Each order is scored
    by equation (12), then reduced by equations (14)-(16), ending at order 1.

    Parameters
    ----------
    Y : ndarray of shape (N, p)
        Observations.
    max_order : int
        Order of the first model.
    initial_means : ndarray of shape (max_order, p)
        Means of the first model.
    num_iterations : int
        EM rounds spent at each order.

    Returns
    -------
    scores : ndarray of shape (max_order,)
        ``scores[M - 1]`` is the MDL at order M.
    models : list of tuple, length max_order
        ``models[M - 1]`` holds weights (M,), means (M, p), covariances (M, p, p).
    path : ndarray of shape (max_order, num_iterations + 1)
        Row M - 1 is the MDL at order M before EM and after each round.

    Notes
    -----
    Each row of ``path`` is nonincreasing up to rounding and ends at the
    matching entry of ``scores``.
    """
    ...
