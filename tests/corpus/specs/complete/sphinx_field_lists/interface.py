"""Specified interface of the clustering code (no implementation yet)."""
from __future__ import annotations

import numpy as np


def e_step(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray):
    r"""Expectation step, equation (6), computed from log densities.

    :param Y: feature vectors, ``(N, p)``
    :param weights: mixture proportions, ``(M,)``
    :param means: component locations, ``(M, p)``
    :param covariances: component covariance matrices, ``(M, p, p)``
    :returns: posterior memberships, ``(N, M)``

    .. note:: The result is row-stochastic, and stays so for far-off points.
    """
    ...


def m_step(Y: np.ndarray, P: np.ndarray):
    r"""Maximization step, equations (7) and (8), with a :math:`10^{-6} I` ridge.

    :param Y: feature vectors, ``(N, p)``
    :param P: posterior memberships, ``(N, M)``
    :returns: re-estimated weights ``(M,)``, means ``(M, p)`` and
        covariances ``(M, p, p)``

    .. note:: The weights always add to one and no covariance is singular.
    """
    ...


def log_likelihood(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray):
    r"""Objective that EM climbs, equation (3), reduced with log-sum-exp.

    :param Y: feature vectors, ``(N, p)``
    :param weights: mixture proportions, ``(M,)``
    :param means: component locations, ``(M, p)``
    :param covariances: component covariance matrices, ``(M, p, p)``
    :returns: natural log of the joint density of the vectors
    :rtype: float

    .. note:: The value is finite and invariant under any row permutation of Y.
    """
    ...


def run_em(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray, num_iterations: int):
    r"""Chain :func:`e_step` and :func:`m_step`, equations (6) through (8).

    :param Y: feature vectors, ``(N, p)``
    :param weights: proportions at the start, ``(M,)``
    :param means: locations at the start, ``(M, p)``
    :param covariances: covariance matrices at the start, ``(M, p, p)``
    :param int num_iterations: how often the two steps are applied
    :returns: final weights ``(M,)``, means ``(M, p)``, covariances
        ``(M, p, p)``, and a list of ``num_iterations`` log likelihoods

    .. note:: The list is sorted in ascending order, up to rounding.
    """
    ...


def mdl(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray):
    r"""Order-selection score, equation (12), with :math:`L(M)` from (13).

    :param Y: feature vectors, ``(N, p)``
    :param weights: mixture proportions, ``(M,)``
    :param means: component locations, ``(M, p)``
    :param covariances: component covariance matrices, ``(M, p, p)``
    :returns: the description length
    :rtype: float

    .. note:: For two models of equal order, the scores differ by exactly the
        difference of their costs.
    """
    ...


def merge_closest(Y: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray):
    r"""Unite the pair that equation (14) ranks nearest, by (15) and (16).

    :param Y: feature vectors, ``(N, p)``
    :param weights: mixture proportions, ``(M,)``
    :param means: component locations, ``(M, p)``
    :param covariances: component covariance matrices, ``(M, p, p)``
    :returns: weights ``(M-1,)``, means ``(M-1, p)`` and covariances
        ``(M-1, p, p)`` of the smaller mixture

    .. note:: No probability mass is lost, so the weights still add to one.
    """
    ...


def estimate_order(Y: np.ndarray, max_order: int, initial_means: np.ndarray, num_iterations: int):
    r"""Fit and merge down to one component, evaluating equation (12) on the way.

    Proportions start equal and covariances start at :math:`I`.

    :param Y: feature vectors, ``(N, p)``
    :param int max_order: component count of the first model
    :param initial_means: locations of the first model, ``(max_order, p)``
    :param int num_iterations: EM iterations given to each model
    :returns: a list of ``max_order`` named tuples, each with the order, its MDL
        (float), weights ``(M,)``, means ``(M, p)``, covariances ``(M, p, p)``
        and a list of ``num_iterations`` per-iteration MDL values

    .. note:: Every order is visited exactly once, and within one order the MDL
        cannot increase by more than rounding.
    """
    ...
