"""Lab 6 specification stubs.

Shared vocabulary (applies to each function below, for inputs and outputs):

    Y            (N, p)     the data, a sample in each row
    weights      (M,)       mixing proportion of each component
    means        (M, p)     mean vector of each component
    covariances  (M, p, p)  covariance matrix of each component
"""
from __future__ import annotations

import numpy as np

Array = np.ndarray


def e_step(Y: Array, weights: Array, means: Array, covariances: Array) -> Array:
    """Posterior memberships according to equation (6), using log-sum-exp.

    In:  Y, weights, means, covariances as described at the top of the file.
    Out: P, shape (N, M); P[n, m] is the chance that sample n is from component m.
    Invariant: P has nonnegative entries and each of its rows sums to one.
    """
    ...


def m_step(Y: Array, P: Array) -> tuple[Array, Array, Array]:
    """New parameters according to equations (7) and (8), with 1e-6 * I added.

    In:  Y as at the top; P, shape (N, M), the posterior memberships.
    Out: updated weights, means, covariances, shaped as at the top.
    Invariant: the weights sum to one and each covariance is positive definite.
    """
    ...


def log_likelihood(Y: Array, weights: Array, means: Array, covariances: Array) -> float:
    """Log probability of the data according to equation (3).

    In:  Y, weights, means, covariances as at the top.
    Out: the log likelihood, a float.
    Invariant: the value for a data set is the sum of the values for its halves.
    """
    ...


def run_em(Y: Array, weights: Array, means: Array, covariances: Array, num_iterations):
    """Alternate equation (6) with equations (7)-(8), keeping track of equation (3).

    In:  Y and the initial weights, means, covariances as at the top.
         num_iterations, an int, is the number of alternations.
    Out: final weights, means, covariances, shaped as at the top, and a list
         holding one float log likelihood per alternation.
    Invariant: no element of the list is below its predecessor, up to rounding.
    """
    ...


def mdl(Y: Array, weights: Array, means: Array, covariances: Array) -> float:
    """Description length according to equations (12) and (13).

    In:  Y, weights, means, covariances as at the top.
    Out: the MDL value, a float.
    Invariant: among models of one order, it ranks them in the reverse order
    of their likelihoods.
    """
    ...


def merge_closest(Y: Array, weights: Array, means: Array, covariances: Array):
    """Choose two components by equation (14); unite them by (15) and (16).

    In:  Y, weights, means, covariances as at the top, with M >= 2.
    Out: the united model: weights (M-1,), means (M-1, p), covariances (M-1, p, p).
    Invariant: weights sum to one, and the smallest weight does not get smaller.
    """
    ...


def estimate_order(Y: Array, max_order: int, initial_means: Array, num_iterations: int):
    """Fit, score (equation (12)) and merge (equations (14)-(16)) down to order 1.

    The search opens with equal weights and identity covariances.

    In:  Y as at the top; max_order, the opening number of components;
         initial_means, shape (max_order, p), their mean vectors;
         num_iterations, the number of EM iterations for each order.
    Out: {M: float MDL}, {M: (weights, means, covariances)} shaped as at the
         top, and a list of floats with the MDL after each iteration.
    Invariant: the two dicts have the same keys, namely 1 through max_order.
    """
    ...
