"""API for Lab 6. There are N vectors of dimension p and M classes."""


def e_step(Y, weights, means, covariances):
    """Class posteriors from eqn. (6), normalised in the log domain.

    :param Y: data vectors, shape ``(N, p)``
    :param weights: class probabilities, shape ``(M,)``
    :param means: class mean vectors, shape ``(M, p)``
    :param covariances: class covariance matrices, shape ``(M, p, p)``
    :returns: posterior of each class for each vector, shape ``(N, M)``
    :invariant: rows add to one and contain only values in [0, 1]
    """
    ...


def m_step(Y, P):
    """Parameter update, eqn. (8), from the soft statistics of eqn. (7).

    Each covariance is loaded with ``1e-6 * eye(p)``.

    :param Y: data vectors, shape ``(N, p)``
    :param P: class posteriors, shape ``(N, M)``
    :returns: updated class probabilities ``weights`` ``(M,)``, mean vectors
        ``means`` ``(M, p)`` and matrices ``covariances`` ``(M, p, p)``
    :invariant: ``weights`` adds to one
    :invariant: every covariance is symmetric and has a Cholesky factor
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Data log likelihood, eqn. (3), through ``logsumexp``.

    :param Y: data vectors, shape ``(N, p)``
    :param weights: class probabilities, shape ``(M,)``
    :param means: class mean vectors, shape ``(M, p)``
    :param covariances: class covariance matrices, shape ``(M, p, p)``
    :returns: sum over the vectors of the log mixture density
    :rtype: float
    :invariant: finite, and the same for any ordering of the classes
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """Alternate :func:`e_step` and :func:`m_step`, eqns. (6)-(8).

    :param Y: data vectors, shape ``(N, p)``
    :param weights: initial class probabilities, shape ``(M,)``
    :param means: initial mean vectors, shape ``(M, p)``
    :param covariances: initial covariance matrices, shape ``(M, p, p)``
    :param int num_iterations: number of alternations
    :returns: the fitted class probabilities ``(M,)``, centres ``(M, p)`` and
        covariance matrices ``(M, p, p)``, and a list of ``num_iterations``
        floats, the log likelihood (3) after each alternation
    :invariant: the list never decreases by more than round-off
    """
    ...


def mdl(Y, weights, means, covariances):
    """Rissanen's criterion, eqn. (12), with L(M) given by eqn. (13).

    :param Y: data vectors, shape ``(N, p)``
    :param weights: class probabilities, shape ``(M,)``
    :param means: class mean vectors, shape ``(M, p)``
    :param covariances: class covariance matrices, shape ``(M, p, p)``
    :returns: description length of the data and model
    :rtype: float
    :invariant: bounded below by the negative log likelihood
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Pool, by eqns. (15) and (16), the two classes closest under eqn. (14).

    :param Y: data vectors, shape ``(N, p)``
    :param weights: class probabilities, shape ``(M,)``, at least two
    :param means: class mean vectors, shape ``(M, p)``
    :param covariances: class covariance matrices, shape ``(M, p, p)``
    :returns: the pooled model as ``weights`` ``(M-1,)``, ``means``
        ``(M-1, p)`` and ``covariances`` ``(M-1, p, p)``
    :invariant: ``weights`` adds to one
    :invariant: first and second moments of the mixture are unchanged
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Work down from ``max_order`` classes to one, scoring with eqn. (12).

    Starts with equal probabilities and identity covariances, and calls
    :func:`run_em` at each order and :func:`merge_closest`, eqns. (14)-(16),
    between orders.

    :param Y: data vectors, shape ``(N, p)``
    :param int max_order: number of classes at the outset
    :param initial_means: mean vectors at the outset, shape ``(max_order, p)``
    :param int num_iterations: EM iterations for each order
    :returns: three dicts keyed by M: the final MDL (float); the fitted weights
        ``(M,)``, means ``(M, p)`` and covariances ``(M, p, p)``; and the MDL
        after each iteration (list of ``num_iterations`` floats)
    :invariant: each order from ``max_order`` to 1 is visited exactly once
    :invariant: MDL is non-increasing at a fixed order, up to round-off
    """
    ...
