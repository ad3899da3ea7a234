import numpy as np


def e_step(Y, weights, means, covariances):
    """Label posteriors from Eq. 6, computed on log densities.

    Args:
        Y: [N, p] array of data points.
        weights: [M] array of component priors.
        means: [M, p] array of component centers.
        covariances: [M, p, p] array of component covariances.

    Returns:
        [N, M] array whose (n, m) entry is Pr(label n is m | data).

    Invariants:
        Rows are nonnegative and sum to 1.
    """
    ...


def m_step(Y, P):
    """Parameter update from Eq. 7 and Eq. 8, with a 1e-6 diagonal ridge.

    Args:
        Y: [N, p] array of data points.
        P: [N, M] array of label posteriors.

    Returns:
        weights: [M] array of new priors.
        means: [M, p] array of new centers.
        covariances: [M, p, p] array of new covariances.

    Invariants:
        Priors sum to 1. Covariances are SPD. One-hot P reproduces the
        per-class sample statistics, except for the ridge.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Mixture log likelihood, Eq. 3, via logsumexp.

    Args:
        Y: [N, p] array of data points.
        weights: [M] array of component priors.
        means: [M, p] array of component centers.
        covariances: [M, p, p] array of component covariances.

    Returns:
        Python float, log p(y | M, theta).

    Invariants:
        Never NaN or -inf. Invariant to permuting components.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """Applies Eq. 6 and Eqs. 7-8 in turn, logging Eq. 3.

    Args:
        Y: [N, p] array of data points.
        weights: [M] array of priors to start from.
        means: [M, p] array of centers to start from.
        covariances: [M, p, p] array of covariances to start from.
        num_iterations: int, number of EM steps.

    Returns:
        Tuple of trained weights [M], means [M, p], covariances [M, p, p],
        and a list with one float log likelihood per step.

    Invariants:
        Each logged value is >= the one before, within round-off.
    """
    ...


def mdl(Y, weights, means, covariances):
    """MDL objective, Eq. 12, with the parameter count of Eq. 13.

    Args:
        Y: [N, p] array of data points.
        weights: [M] array of component priors.
        means: [M, p] array of component centers.
        covariances: [M, p, p] array of component covariances.

    Returns:
        Python float, the objective value.

    Invariants:
        Strictly above -log_likelihood whenever N * p > 1.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Fuses the argmin pair of Eq. 14 according to Eqs. 15 and 16.

    Args:
        Y: [N, p] array of data points.
        weights: [M] array of component priors.
        means: [M, p] array of component centers.
        covariances: [M, p, p] array of component covariances.

    Returns:
        The fused model as weights [M-1], means [M-1, p] and
        covariances [M-1, p, p].

    Invariants:
        Priors sum to 1. The fused center lies on the segment between the
        two old centers.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Sweeps the order down to 1: EM, score (Eq. 12), merge (Eqs. 14-16).

    Priors start uniform and covariances start as identities.

    Args:
        Y: [N, p] array of data points.
        max_order: int, order at which the sweep begins.
        initial_means: [max_order, p] array of starting centers.
        num_iterations: int, number of EM steps given to each order.

    Returns:
        results: dict from M to (float MDL, weights [M], means [M, p],
            covariances [M, p, p]).
        traces: dict from M to the list of float MDL values seen at that order.

    Invariants:
        Keys are exactly 1..max_order. Each trace ends at the MDL stored in
        results.
    """
    ...
