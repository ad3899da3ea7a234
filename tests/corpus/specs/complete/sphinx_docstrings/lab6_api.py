def e_step(Y, weights, means, covariances):
    r"""Posterior label distribution of eqn. (6), evaluated with log-sum-exp.

    :param Y: feature vectors, ``(N, p)``
    :param weights: label priors :math:`\pi_m`, ``(M,)``
    :param means: class means :math:`\mu_m`, ``(M, p)``
    :param covariances: class covariances :math:`R_m`, ``(M, p, p)``
    :returns: posterior probabilities, ``(N, M)``
    :rtype: numpy.ndarray

    .. note:: Summing the result over its second axis always gives ones.
    """
    ...


def m_step(Y, P):
    r"""Parameter update of eqns. (7) and (8), plus ``1e-6 * I`` per covariance.

    :param Y: feature vectors, ``(N, p)``
    :param P: posterior probabilities, ``(N, M)``
    :returns: new priors ``(M,)``, new means ``(M, p)``, new covariances ``(M, p, p)``
    :rtype: tuple

    .. note:: The priors sum to one and the covariances are symmetric positive definite.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    r"""Data log likelihood of eqn. (3), evaluated with log-sum-exp.

    :param Y: feature vectors, ``(N, p)``
    :param weights: label priors, ``(M,)``
    :param means: class means, ``(M, p)``
    :param covariances: class covariances, ``(M, p, p)``
    :returns: :math:`\log p(y \mid M, \theta)`
    :rtype: float

    .. note:: The result is always finite and does not depend on the class order.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    r"""Alternate :func:`e_step` and :func:`m_step`, i.e. eqns. (6)-(8).

    :param Y: feature vectors to be clustered, ``(N, p)``
    :param weights: priors at the start, ``(M,)``
    :param means: means at the start, ``(M, p)``
    :param covariances: covariances at the start, ``(M, p, p)``
    :param int num_iterations: how many alternations to perform
    :returns: final priors ``(M,)``, means ``(M, p)`` and covariances
        ``(M, p, p)``, and a list of ``num_iterations`` floats giving eqn. (3)
        after each alternation
    :rtype: tuple

    .. note:: The list is monotonically non-decreasing within numerical precision.
    """
    ...


def mdl(Y, weights, means, covariances):
    r"""Description length of eqn. (12), with :math:`L(M)` from eqn. (13).

    :param Y: feature vectors to be described, ``(N, p)``
    :param weights: label priors, ``(M,)``
    :param means: class means, ``(M, p)``
    :param covariances: class covariances, ``(M, p, p)``
    :returns: the penalized cost
    :rtype: float

    .. note:: The result is finite and never smaller than minus :func:`log_likelihood`.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    r"""Unite the two classes nearest in eqn. (14) according to eqns. (15), (16).

    :param Y: feature vectors, ``(N, p)``
    :param weights: label priors, ``(M,)``
    :param means: class means, ``(M, p)``
    :param covariances: class covariances, ``(M, p, p)``
    :returns: priors ``(M-1,)``, means ``(M-1, p)`` and covariances ``(M-1, p, p)``
        after the union
    :rtype: tuple

    .. note:: The priors sum to one, and the mixture keeps its first two moments.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    r"""Fit each order from ``max_order`` to 1 and score it by eqn. (12).

    The top order starts with equal priors and identity covariances; each later
    one starts from the merge, eqns. (14)-(16), of the previous fit.

    :param Y: feature vectors, ``(N, p)``
    :param int max_order: number of classes in the first fit
    :param initial_means: class means for the first fit, ``(max_order, p)``
    :param int num_iterations: EM alternations in each fit
    :returns: three dicts keyed by order M: the MDL (float); the parameters
        (``(M,)``, ``(M, p)``, ``(M, p, p)``); and the MDL before EM and after
        each alternation (list of ``num_iterations + 1`` floats)
    :rtype: tuple[dict, dict, dict]

    .. note:: Each dict has exactly ``max_order`` keys, and no list rises by more than rounding.
    """
    ...
