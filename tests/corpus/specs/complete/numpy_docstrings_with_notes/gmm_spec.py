"""Interface for the mixture lab. Only the contracts are here."""


def e_step(Y, weights, means, covariances):
    """Responsibilities of the components for the samples, equation (6).

    Parameters
    ----------
    Y : ndarray, shape (N, p)
        Measured vectors, stacked as rows.
    weights : ndarray, shape (M,)
        Mixing proportions.
    means : ndarray, shape (M, p)
        Mean vector of every Gaussian.
    covariances : ndarray, shape (M, p, p)
        Covariance matrix of every Gaussian.

    Returns
    -------
    P : ndarray, shape (N, M)
        Probability that row n of Y has label m, given the model.

    Notes
    -----
    Densities are never formed directly. Take a Cholesky factor of each
    covariance, get the quadratic form by a triangular solve, add the log
    weight, and apply a softmax along the component axis.

    Invariants
    ----------
    0 <= P <= 1 elementwise, and P.sum(axis=1) is all ones.
    """
    ...


def m_step(Y, P):
    """Refit every Gaussian to its share of the data, equations (7) and (8).

    Parameters
    ----------
    Y : ndarray, shape (N, p)
        Measured vectors.
    P : ndarray, shape (N, M)
        Responsibilities, normally from e_step.

    Returns
    -------
    weights : ndarray, shape (M,)
        Fraction of the total responsibility held by each component.
    means : ndarray, shape (M, p)
        Responsibility-weighted averages.
    covariances : ndarray, shape (M, p, p)
        Responsibility-weighted scatter about the new means, plus 1e-6 * I.

    Notes
    -----
    The divisor is the soft count itself; there is no Bessel correction.
    A column of P that is entirely zero is outside this contract.

    Invariants
    ----------
    weights sums to one. Each covariance equals its transpose and has no
    eigenvalue under 1e-6, apart from rounding.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Log probability density of a data set under the mixture, equation (3).

    Parameters
    ----------
    Y : ndarray, shape (N, p)
        Measured vectors.
    weights : ndarray, shape (M,)
        Mixing proportions.
    means : ndarray, shape (M, p)
        Gaussian mean vectors.
    covariances : ndarray, shape (M, p, p)
        Gaussian covariance matrices.

    Returns
    -------
    float
        Total (not average) of the per-sample log densities.

    Notes
    -----
    Use logsumexp over components, and keep the 2*pi constant.

    Invariants
    ----------
    Finite for finite data. Stacking Y on top of itself doubles the result.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """Repeat the updates (6)-(8) a fixed number of times, monitoring (3).

    Parameters
    ----------
    Y : ndarray, shape (N, p)
        Measured vectors.
    weights : ndarray, shape (M,)
        Initial mixing proportions.
    means : ndarray, shape (M, p)
        Initial mean vectors.
    covariances : ndarray, shape (M, p, p)
        Initial covariance matrices.
    num_iterations : int
        Count of E/M rounds. There is no convergence test.

    Returns
    -------
    weights : ndarray, shape (M,)
        Final mixing proportions.
    means : ndarray, shape (M, p)
        Final mean vectors.
    covariances : ndarray, shape (M, p, p)
        Final covariance matrices.
    lls : list of float, length num_iterations
        Log likelihood at the end of each round.

    Invariants
    ----------
    The log likelihood is nondecreasing over the rounds, to rounding error,
    and the mixing proportions always sum to one.
    """
    ...


def mdl(Y, weights, means, covariances):
    """Penalized cost of a model, equations (12) and (13).

    Parameters
    ----------
    Y : ndarray, shape (N, p)
        Measured vectors.
    weights : ndarray, shape (M,)
        Mixing proportions.
    means : ndarray, shape (M, p)
        Gaussian mean vectors.
    covariances : ndarray, shape (M, p, p)
        Gaussian covariance matrices.

    Returns
    -------
    float
        Negative log likelihood plus 0.5 * L * log(N * p), where L is the
        number of free parameters.

    Invariants
    ----------
    At a fixed order, a model with higher likelihood has lower MDL.
    The value does not depend on the ordering of the components.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Fuse the two most similar components, chosen by (14) and combined by (15), (16).

    Parameters
    ----------
    Y : ndarray, shape (N, p)
        Measured vectors; supplies the sample count.
    weights : ndarray, shape (M,)
        Current mixing proportions. Requires M >= 2.
    means : ndarray, shape (M, p)
        Current mean vectors.
    covariances : ndarray, shape (M, p, p)
        Current covariance matrices.

    Returns
    -------
    weights : ndarray, shape (M - 1,)
        Proportions of the reduced model.
    means : ndarray, shape (M - 1, p)
        Mean vectors of the reduced model.
    covariances : ndarray, shape (M - 1, p, p)
        Covariance matrices of the reduced model.

    Notes
    -----
    The fused component is appended at the end. Use slogdet, not det.

    Invariants
    ----------
    The total weight, overall mean and overall covariance of the mixture
    are the same before and after.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Fit orders max_order, ..., 1, scoring by (12) and reducing by (14)-(16).

    Parameters
    ----------
    Y : ndarray, shape (N, p)
        Measured vectors.
    max_order : int
        Size of the first and biggest model.
    initial_means : ndarray, shape (max_order, p)
        Where its Gaussians start. Weights start uniform, covariances at I.
    num_iterations : int
        EM rounds for each order.

    Returns
    -------
    mdl_values : ndarray, shape (max_order,)
        Entry M - 1 is the MDL reached at order M.
    params : list of tuple, length max_order
        Entry M - 1 holds that order's weights (M,), means (M, p) and
        covariances (M, p, p).
    curves : ndarray, shape (max_order, num_iterations + 1)
        Row M - 1 is the MDL on entering order M and after each round.

    Invariants
    ----------
    Each row of curves is nonincreasing up to rounding, and the last column
    of curves equals mdl_values.
    """
    ...
