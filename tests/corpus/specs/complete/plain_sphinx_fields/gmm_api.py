def e_step(Y, weights, means, covariances):
    r"""Expectation half of EM. Produces the a posteriori class probabilities
    defined in (6), working from log-pdfs.

    :param Y: ``(N, p)`` feature vectors.
    :param weights: ``(M,)`` a priori class probabilities.
    :param means: ``(M, p)`` class-conditional means.
    :param covariances: ``(M, p, p)`` class-conditional covariances.
    :returns: ``(N, M)`` matrix ``P`` of class probabilities per vector.
    :invariant: ``P`` is row-stochastic (non-negative, unit row sums).
    """


def m_step(Y, P):
    r"""Maximization half of EM. Weighted zeroth, first and second moments (7)
    yield the estimates (8); covariances receive ``1e-6 * I``.

    :param Y: ``(N, p)`` feature vectors.
    :param P: ``(N, M)`` a posteriori class probabilities.
    :returns: estimated ``weights`` ``(M,)``, ``means`` ``(M, p)`` and
        ``covariances`` ``(M, p, p)``.
    :invariant: the estimated weights are a distribution summing to unity.
    :invariant: each estimated covariance is symmetric and nonsingular.
    """


def log_likelihood(Y, weights, means, covariances):
    r"""Goodness of fit. Produces the log of the joint mixture pdf of all
    vectors, defined in (3).

    :param Y: ``(N, p)`` independent feature vectors.
    :param weights: ``(M,)`` class proportions.
    :param means: ``(M, p)`` class centres.
    :param covariances: ``(M, p, p)`` class covariance matrices.
    :returns: that logarithm, a ``float``.
    :invariant: finite whenever the covariances are positive definite.
    :invariant: equal to the total of its values on the individual rows.
    """


def run_em(Y, weights, means, covariances, num_iterations):
    r"""EM driver. Interleaves :func:`e_step` (6) and :func:`m_step` (7), (8),
    keeping (3) for the initial model and all its successors.

    :param Y: ``(N, p)`` vectors to model.
    :param weights: ``(M,)`` proportions to start from.
    :param means: ``(M, p)`` centres to start from.
    :param covariances: ``(M, p, p)`` covariances to start from.
    :param int num_iterations: number of successors to generate.
    :returns: the last ``weights`` ``(M,)``, ``means`` ``(M, p)``,
        ``covariances`` ``(M, p, p)``, and the ``num_iterations + 1`` kept
        log likelihoods as a list.
    :invariant: the list is sorted ascending, ties and round-off permitted.
    """


def mdl(Y, weights, means, covariances):
    r"""Rissanen's criterion. Produces minus the log likelihood plus the
    overfitting penalty, defined in (12), with :math:`L(M)` defined in (13).

    :param Y: ``(N, p)`` modelled vectors.
    :param weights: ``(M,)`` proportions being ranked.
    :param means: ``(M, p)`` centres being ranked.
    :param covariances: ``(M, p, p)`` covariances being ranked.
    :returns: the criterion, a ``float``.
    :invariant: at constant order it falls by just as much as the log
        likelihood rises, and it is never less than minus the log likelihood.
    """


def merge_closest(Y, weights, means, covariances):
    r"""Order reduction. The two classes closest in the sense of (14) become a
    single class with the parameters defined in (15) and (16).

    :param Y: ``(N, p)`` vectors; their number enters the distance.
    :param weights: ``(M,)`` unreduced proportions.
    :param means: ``(M, p)`` unreduced centres.
    :param covariances: ``(M, p, p)`` unreduced covariances.
    :returns: reduced ``weights`` ``(M-1,)``, ``means`` ``(M-1, p)`` and
        ``covariances`` ``(M-1, p, p)``.
    :invariant: proportions keep summing to unity.
    :invariant: the first two moments of the whole mixture do not change.
    """


def estimate_order(Y, max_order, initial_means, num_iterations):
    r"""Model selection. Runs the driver at successively smaller orders, linked
    by reductions (14)-(16), ranking each by (12); the wanted order is the one
    with the smallest criterion. Starts from identical proportions and
    identity covariances and stops at a single class.

    :param Y: ``(N, p)`` vectors to explain.
    :param int max_order: order of the first run.
    :param initial_means: ``(max_order, p)`` centres for the first run.
    :param int num_iterations: length of every run.
    :returns: ``(max_order,)`` criteria; ``max_order`` parameter tuples shaped
        ``(M,)``, ``(M, p)``, ``(M, p, p)``; and the criterion at each iteration,
        ``(max_order, num_iterations + 1)``.
    :invariant: orders are visited once apiece, in steps of minus one.
    :invariant: all criteria are finite and all proportions sum to unity.
    """
