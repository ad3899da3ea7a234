"""Specs for lab 6. Each has a small example that I worked out by hand."""
import numpy as np


def e_step(Y, weights, means, covariances):
    """Return the posterior P (N x M) of each cluster for each point, Eq. 6.

    Y (N x p) holds the points, weights (length M) the cluster priors, means
    (M x p) the cluster centers and covariances (M x p x p) the cluster
    covariance matrices. Work in the log domain.

    Invariants: rows of P sum to 1 and no entry is negative.

    A point midway between two twins is shared evenly:

    >>> e_step(np.zeros((1, 1)), np.array([.5, .5]),
    ...        np.array([[-1.], [1.]]), np.ones((2, 1, 1)))
    array([[0.5, 0.5]])
    """
    ...


def m_step(Y, P):
    """Re-estimate the clusters with Eq. 7 and Eq. 8, plus 1e-6 I.

    Y (N x p) holds the points and P (N x M) their posteriors. The result is
    the new priors weights (length M), centers means (M x p) and covariance
    matrices covariances (M x p x p).

    Invariants: the priors sum to 1; each covariance is symmetric and positive
    definite.

    >>> m_step(np.array([[0.], [2.]]), np.ones((2, 1)))[1]
    array([[1.]])
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Return the log likelihood of Eq. 3 as a float.

    Y (N x p) holds the points; weights (length M), means (M x p) and
    covariances (M x p x p) are the priors, centers and covariance matrices.

    Invariants: finite, and additive over points.

    A standard normal at its peak:

    >>> round(log_likelihood(np.zeros((1, 1)), np.ones(1),
    ...                      np.zeros((1, 1)), np.ones((1, 1, 1))), 4)
    -0.9189
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """Do num_iterations (an int) rounds of Eq. 6 and Eqs. 7-8.

    Y (N x p) holds the points; weights (length M), means (M x p) and
    covariances (M x p x p) are the starting model. The result is the final
    model, in three arrays of those shapes, and a list of num_iterations
    floats: the Eq. 3 log likelihood after each round.

    Invariants: the list is nondecreasing up to rounding. With one cluster,
    all of its entries are equal, since the first round already converges.
    """
    ...


def mdl(Y, weights, means, covariances):
    """Return the description length of Eq. 12 and Eq. 13 as a float.

    Y (N x p) holds the points; weights (length M), means (M x p) and
    covariances (M x p x p) are the priors, centers and covariance matrices.

    Invariants: the result minus the cost is the same for every model of a
    given order. For two points on a line and one cluster it is log 2.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Merge the pair with least Eq. 14 distance, using Eq. 15 and Eq. 16.

    Y (N x p) holds the points; weights (length M), means (M x p) and
    covariances (M x p x p) are the priors, centers and covariance matrices.
    The result is the merged model: weights (length M-1), means ((M-1) x p)
    and covariances ((M-1) x p x p).

    Invariants: priors sum to 1, and the total variance of the mixture is kept.

    For instance, equal unit-variance clusters at -1 and +1 become one cluster
    at 0 with variance 2.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Score all orders with Eq. 12, stepping down by Eqs. 14-16.

    Y (N x p) holds the points, max_order (int) is the order to start from,
    initial_means (max_order x p) gives the starting centers and num_iterations
    (int) is the number of EM rounds run at each order. Priors start equal and
    covariances start as I.

    The result is a dict {M: float MDL}, a dict {M: fitted (weights, means,
    covariances)} with shapes M, M x p and M x p x p, and a list of floats with
    the MDL after each round.

    Invariants: each dict has max_order items and the list has
    max_order * num_iterations, so 180 for nine orders of twenty rounds.
    """
    ...
