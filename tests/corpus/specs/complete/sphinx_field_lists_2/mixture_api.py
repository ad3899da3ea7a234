"""
API for the clustering lab
==========================

Equation numbers are those of the Lab 6 page.
"""


def e_step(Y, weights, means, covariances):
    r"""Evaluate :math:`P\{X_n = m \mid y, \theta\}` as given by equation (6).

    The computation is carried out on log probabilities.

    :param Y: observation matrix, shape ``(N, p)``
    :param weights: a priori class probabilities, shape ``(M,)``
    :param means: class-conditional means, shape ``(M, p)``
    :param covariances: class-conditional covariances, shape ``(M, p, p)``
    :returns: a posteriori class probabilities, shape ``(N, M)``
    :invariant: the matrix is row-stochastic
    """
    ...


def m_step(Y, P):
    r"""Update :math:`\theta` through equations (7) and (8).

    Each covariance is loaded with :math:`10^{-6} I`.

    :param Y: observation matrix, shape ``(N, p)``
    :param P: a posteriori class probabilities, shape ``(N, M)``
    :returns: the updated class probabilities ``weights`` of shape ``(M,)``,
        class means ``means`` of shape ``(M, p)`` and class covariances
        ``covariances`` of shape ``(M, p, p)``
    :invariant: ``weights`` lies on the probability simplex
    :invariant: each covariance is symmetric positive definite
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    r"""Evaluate :math:`\log p(y \mid M, \theta)` as given by equation (3).

    :param Y: observation matrix, shape ``(N, p)``
    :param weights: a priori class probabilities, shape ``(M,)``
    :param means: class-conditional means, shape ``(M, p)``
    :param covariances: class-conditional covariances, shape ``(M, p, p)``
    :returns: the log likelihood of the observations
    :rtype: float
    :invariant: remote observations make it very negative but never ``-inf``

    .. note:: Use log-sum-exp across the classes.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    r"""Iterate :func:`e_step` and :func:`m_step`, i.e. equations (6) to (8).

    Equation (3) is stored once an iteration is complete.

    :param Y: observation matrix, shape ``(N, p)``
    :param weights: initial class probabilities, shape ``(M,)``
    :param means: initial class means, shape ``(M, p)``
    :param covariances: initial class covariances, shape ``(M, p, p)``
    :param int num_iterations: number of iterations carried out
    :returns: the estimated ``weights`` ``(M,)``, ``means`` ``(M, p)`` and
        ``covariances`` ``(M, p, p)``, followed by the list of
        ``num_iterations`` stored log likelihoods
    :invariant: the stored sequence is nondecreasing to numerical precision
    """
    ...


def mdl(Y, weights, means, covariances):
    r"""Evaluate the criterion of equation (12), with :math:`L(M)` from (13).

    :param Y: observation matrix, shape ``(N, p)``
    :param weights: a priori class probabilities, shape ``(M,)``
    :param means: class-conditional means, shape ``(M, p)``
    :param covariances: class-conditional covariances, shape ``(M, p, p)``
    :returns: the description length
    :rtype: float
    :invariant: adding :func:`log_likelihood` to it leaves only the penalty,
        which is nonnegative
    """
    ...


def merge_closest(Y, weights, means, covariances):
    r"""Fuse the two classes with least :math:`d(l, m)`, equation (14).

    The fused class is described by equations (15) and (16).

    :param Y: observation matrix, shape ``(N, p)``
    :param weights: a priori class probabilities, shape ``(M,)``
    :param means: class-conditional means, shape ``(M, p)``
    :param covariances: class-conditional covariances, shape ``(M, p, p)``
    :returns: the lower-order model: ``weights`` ``(M-1,)``, ``means``
        ``(M-1, p)`` and ``covariances`` ``(M-1, p, p)``
    :invariant: first and second moments of the mixture are unchanged
    :invariant: ``weights`` lies on the probability simplex
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    r"""Tabulate equation (12) against the order, merging by (14) to (16).

    Classes begin equiprobable, with identity covariance. :func:`run_em` is
    applied at each order before it is scored.

    :param Y: observation matrix, shape ``(N, p)``
    :param int max_order: greatest order examined
    :param initial_means: class means at that order, shape ``(max_order, p)``
    :param int num_iterations: EM iterations allotted to an order
    :returns: a dict from order to float MDL; a dict from order ``M`` to the
        estimated weights ``(M,)``, means ``(M, p)`` and covariances
        ``(M, p, p)``; and a list of floats, the MDL at each iteration
    :invariant: the list has ``max_order * num_iterations`` elements
    :invariant: every tabulated MDL also occurs in the list
    """
    ...
