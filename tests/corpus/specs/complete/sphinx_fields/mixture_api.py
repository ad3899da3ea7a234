"""Specifications for Lab 6. N = samples, p = features, M = components."""


def e_step(Y, weights, means, covariances):
    """Work out the responsibilities in equation (6) with log-sum-exp.

    :param Y: feature vectors, shape ``(N, p)``
    :param weights: mixing fractions, shape ``(M,)``
    :param means: component locations, shape ``(M, p)``
    :param covariances: component covariance matrices, shape ``(M, p, p)``
    :returns: responsibilities, shape ``(N, M)``
    :invariant: each row is a probability distribution over the components
    """
    ...


def m_step(Y, P):
    """Work out equations (7) and (8), then pad each covariance by 1e-6 I.

    :param Y: feature vectors, shape ``(N, p)``
    :param P: responsibilities, shape ``(N, M)``
    :returns: new mixing fractions ``(M,)``, locations ``(M, p)`` and
        covariance matrices ``(M, p, p)``, in that order
    :invariant: the fractions sum to one
    :invariant: the matrices are symmetric positive definite
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Work out equation (3) with log-sum-exp.

    :param Y: feature vectors, shape ``(N, p)``
    :param weights: mixing fractions, shape ``(M,)``
    :param means: component locations, shape ``(M, p)``
    :param covariances: component covariance matrices, shape ``(M, p, p)``
    :returns: log likelihood of the sample
    :rtype: float
    :invariant: finite, and unaffected by reordering the rows of ``Y``
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """Train the mixture by alternating equation (6) with (7) and (8).

    :param Y: feature vectors, shape ``(N, p)``
    :param weights: initial mixing fractions, shape ``(M,)``
    :param means: initial locations, shape ``(M, p)``
    :param covariances: initial covariance matrices, shape ``(M, p, p)``
    :param int num_iterations: how many alternations to do
    :returns: trained fractions ``(M,)``, locations ``(M, p)``, covariance
        matrices ``(M, p, p)``, and a list of ``num_iterations`` log likelihoods
    :invariant: the log likelihoods are in nondecreasing order, up to rounding
    """
    ...


def mdl(Y, weights, means, covariances):
    """Work out the model selection score in equations (12) and (13).

    :param Y: feature vectors, shape ``(N, p)``
    :param weights: mixing fractions, shape ``(M,)``
    :param means: component locations, shape ``(M, p)``
    :param covariances: component covariance matrices, shape ``(M, p, p)``
    :returns: description length
    :rtype: float
    :invariant: bounded below by the negative log likelihood
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Unite the two most alike components: distance (14), update (15), (16).

    :param Y: feature vectors, shape ``(N, p)``
    :param weights: mixing fractions, shape ``(M,)``
    :param means: component locations, shape ``(M, p)``
    :param covariances: component covariance matrices, shape ``(M, p, p)``
    :returns: remaining fractions ``(M-1,)``, locations ``(M-1, p)`` and
        covariance matrices ``(M-1, p, p)``
    :invariant: the fractions sum to one and the matrices stay positive definite
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Try each order from the top down, scoring by equation (12).

    The top model has equal fractions and identity covariances. Each lower
    one is seeded by the merge in equations (14) to (16).

    :param Y: feature vectors, shape ``(N, p)``
    :param int max_order: component count of the top model
    :param initial_means: locations of the top model, shape ``(max_order, p)``
    :param int num_iterations: EM alternations per order
    :returns: a dict of float MDL values keyed by order; a dict of fractions
        ``(M,)``, locations ``(M, p)`` and covariances ``(M, p, p)`` keyed by
        order; and a list of floats, the MDL after each alternation and merge
    :invariant: both dicts cover every order from 1 to ``max_order``
    """
    ...
