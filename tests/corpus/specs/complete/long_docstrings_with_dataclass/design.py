"""Design of the mixture program, written as docstrings.

Sizes are called N (samples), p (coordinates) and M (components). All arrays
are numpy float64. Functions return new arrays and leave their inputs alone.
"""
from dataclasses import dataclass


@dataclass
class OrderResult:
    """What the search keeps for one order."""

    order: int
    mdl: float
    weights: object
    means: object
    covariances: object
    trace: list


def e_step(Y, weights, means, covariances):
    """Decide, softly, which component each sample came from.

    PURPOSE
    This is equation (6). Written naively it is a ratio of tiny numbers, so the
    implementation should proceed as follows:
      a. for each component, get log det and the whitened residuals from a
         Cholesky factor;
      b. assemble log(prior) + log(density) for every sample and component;
      c. subtract each sample's largest value, exponentiate, and divide by the
         sample's total.

    ARGUMENTS
    Y is the matrix of samples, with shape (N, p). The mixture is described by
    weights, its prior probabilities, with shape (M,); means, its centers, with
    shape (M, p); and covariances, its covariance matrices, with shape (M, p, p).

    RESULT
    The matrix P of posterior probabilities, with shape (N, M).

    WHAT ALWAYS HOLDS
    Each row is a probability distribution. A row depends on its own sample
    only, so removing other samples does not affect it.
    """
    ...


def m_step(Y, P):
    """Move every component to fit the samples it is responsible for.

    PURPOSE
    Accumulate the soft count, the weighted sum and the weighted sum of outer
    products (equation (7)), convert them by equation (8) into a prior, a
    center and a covariance, and add 1e-6 to the covariance diagonal. The
    addition is unconditional; do not wait for a matrix to look singular.

    ARGUMENTS
    Y is the matrix of samples, with shape (N, p), and P is the matrix of
    posterior probabilities, with shape (N, M).

    RESULT
    A tuple of the new priors, with shape (M,), the new centers, with shape
    (M, p), and the new covariance matrices, with shape (M, p, p).

    WHAT ALWAYS HOLDS
    The priors add up to one. Each center is a convex combination of samples.
    Each covariance is symmetric and positive definite.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Say how well a mixture accounts for the samples.

    PURPOSE
    This is equation (3). Steps a and b of the E-step are reused; a log-sum-exp
    then gives each sample's log density, and these are added. Flooring the
    density at some epsilon would give wrong answers for outliers and is not
    permitted.

    ARGUMENTS
    Y is the matrix of samples, with shape (N, p). The priors are in weights,
    with shape (M,), the centers in means, with shape (M, p), and the covariance
    matrices in covariances, with shape (M, p, p).

    RESULT
    The log likelihood, as a float.

    WHAT ALWAYS HOLDS
    The result is finite, may have either sign, and is unaffected by
    renumbering the components.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """Climb the likelihood from a given start.

    PURPOSE
    An iteration is equation (6) followed by equations (7) and (8). Equation (3)
    is evaluated on the starting mixture and again on the outcome of every
    iteration. All the requested iterations are carried out.

    ARGUMENTS
    Y is the matrix of samples, with shape (N, p). The starting mixture is
    weights, with shape (M,), means, with shape (M, p), and covariances, with
    shape (M, p, p). The int num_iterations is the number of iterations.

    RESULT
    The fitted priors (M,), centers (M, p) and covariance matrices (M, p, p),
    followed by the log likelihoods in a list of num_iterations + 1 floats.

    WHAT ALWAYS HOLDS
    The list rises or stays level, if rounding and the effect of the small
    diagonal term are disregarded. Its last item belongs to the returned mixture.
    """
    ...


def mdl(Y, weights, means, covariances):
    """Price a mixture by both its misfit and its size.

    PURPOSE
    This is equation (12). The size, equation (13), allows each component one
    prior, p center coordinates and p(p+1)/2 covariance entries, less one
    overall because the priors are tied together.

    ARGUMENTS
    Y is the matrix of samples, with shape (N, p). The priors are in weights,
    with shape (M,), the centers in means, with shape (M, p), and the covariance
    matrices in covariances, with shape (M, p, p).

    RESULT
    The description length, as a float.

    WHAT ALWAYS HOLDS
    Two mixtures of equal size differ in this value by precisely the difference
    of their costs.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Give up one component as cheaply as possible.

    PURPOSE
    Every pair is tentatively merged by equations (15) and (16) and priced by
    equation (14); the cheapest merge is made permanent. The merged covariance
    must include the terms for the separation of the two centers, which are
    easy to forget.

    ARGUMENTS
    Y is the matrix of samples, with shape (N, p). The priors are in weights,
    with shape (M,), the centers in means, with shape (M, p), and the covariance
    matrices in covariances, with shape (M, p, p). M must exceed 1.

    RESULT
    The priors (M-1,), centers (M-1, p) and covariance matrices (M-1, p, p) of
    the smaller mixture.

    WHAT ALWAYS HOLDS
    The priors add up to one. The merged center lies between its two parents.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Fit and price mixtures of every size up to a limit.

    PURPOSE
    Build the largest mixture with equal priors and identity covariances. Fit it
    with run_em, price it by equation (12), and shrink it by equations (14) to
    (16). Continue from the shrunken mixture, without reinitializing, until the
    one-component mixture has been priced.

    ARGUMENTS
    Y is the matrix of samples, with shape (N, p). The int max_order is the
    limit on the size. initial_means, with shape (max_order, p), holds the
    centers of the largest mixture. The int num_iterations is the number of EM
    iterations at each size.

    RESULT
    A list of max_order OrderResult objects, largest first. Each has the order M,
    its float mdl, the fitted weights (M,), means (M, p) and covariances
    (M, p, p), and trace, the num_iterations + 1 MDL values seen during the fit.

    WHAT ALWAYS HOLDS
    The orders count down by one and end at 1. Each trace is non-increasing up
    to rounding and finishes at that object's mdl.
    """
    ...
