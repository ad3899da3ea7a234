"""Gaussian mixture clustering: documented stubs."""


def e_step(Y, weights, means, covariances):
    r"""Weigh the evidence for each component at each sample, as in eq. (6).

    The ratio :math:`\pi_m p(y_n|\theta_m) / \sum_j \pi_j p(y_n|\theta_j)` is
    taken as a difference of logs.

    :param Y: sample vectors, array of shape (N, p)
    :param weights: component priors, array of shape (M,)
    :param means: component mean vectors, array of shape (M, p)
    :param covariances: component covariances, array of shape (M, p, p)
    :return: posterior probabilities, array of shape (N, M)
    :post: each row lies on the probability simplex (nonnegative, sums to 1)
    """
    ...


def m_step(Y, P):
    r"""Derive parameters from soft labels, as in eqs. (7) and (8).

    :math:`10^{-6} I` is added to every covariance estimate.

    :param Y: sample vectors, array of shape (N, p)
    :param P: posterior probabilities, array of shape (N, M)
    :return: the estimated priors, shape (M,); the estimated mean vectors,
        shape (M, p); the estimated covariances, shape (M, p, p)
    :post: the priors sum to 1
    :post: the covariances are symmetric positive definite
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    r"""Evaluate eq. (3) stably, with log-sum-exp inside the sum over samples.

    :param Y: sample vectors, array of shape (N, p)
    :param weights: component priors, array of shape (M,)
    :param means: component mean vectors, array of shape (M, p)
    :param covariances: component covariances, array of shape (M, p, p)
    :return: the log likelihood of all the samples
    :rtype: float
    :post: rotating samples and model together changes nothing
    :post: no overflow or NaN occurs for distant samples
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    r"""Climb the likelihood by repeating eqs. (6), (7) and (8).

    :param Y: sample vectors, array of shape (N, p)
    :param weights: priors at iteration 0, array of shape (M,)
    :param means: mean vectors at iteration 0, array of shape (M, p)
    :param covariances: covariances at iteration 0, array of shape (M, p, p)
    :param num_iterations: how many repeats to do
    :type num_iterations: int
    :return: the last priors (M,), mean vectors (M, p) and covariances
        (M, p, p), and a list of num_iterations + 1 log likelihood floats
        beginning with iteration 0
    :post: the list has no downward step bigger than rounding error
    """
    ...


def mdl(Y, weights, means, covariances):
    r"""Rate a model by its cost and its number of free parameters, eqs. (12), (13).

    :param Y: sample vectors, array of shape (N, p)
    :param weights: component priors, array of shape (M,)
    :param means: component mean vectors, array of shape (M, p)
    :param covariances: component covariances, array of shape (M, p, p)
    :return: the description length, smaller being better
    :rtype: float
    :post: models of equal order are ranked just as the cost ranks them
    :post: the rating is not less than the cost
    """
    ...


def merge_closest(Y, weights, means, covariances):
    r"""Absorb one component into its nearest partner.

    Nearness is eq. (14), minimized over all pairs. The result of absorbing
    is eqs. (15) and (16).

    :param Y: sample vectors, array of shape (N, p)
    :param weights: component priors, array of shape (M,)
    :param means: component mean vectors, array of shape (M, p)
    :param covariances: component covariances, array of shape (M, p, p)
    :return: priors (M-1,), mean vectors (M-1, p) and covariances (M-1, p, p)
        of the smaller mixture
    :pre: M >= 2
    :post: the priors sum to 1, and only the chosen pair is affected
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    r"""Collect a fit and an eq. (12) rating for every order, largest first.

    Priors start equal and covariances start at the identity. Eqs. (14)-(16)
    carry each fit to the start of the next.

    :param Y: sample vectors, array of shape (N, p)
    :param int max_order: the largest order
    :param initial_means: its starting mean vectors, shape (max_order, p)
    :param int num_iterations: EM repeats for each order
    :return: a list of max_order tuples (M, rating, weights, means,
        covariances), with M an int, rating a float and the fitted arrays of
        shapes (M,), (M, p), (M, p, p); and a list of floats, the rating at
        every EM repeat
    :post: M decreases by one from tuple to tuple and ends at 1
    :post: each rating is what mdl gives for the arrays beside it
    """
    ...
