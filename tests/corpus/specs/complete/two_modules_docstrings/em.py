"""Part 1: fitting a mixture of known order."""


def e_step(Y, weights, means, covariances):
    '''Return the soft cluster labels of equation (6), found via log-sum-exp.

    Y -- training points, N x p
    weights -- how common each cluster is, length M
    means -- where each cluster sits, M x p
    covariances -- covariance of each cluster, M x p x p

    Returns P, an N x M array of posterior probabilities.

    The probabilities of any one point are nonnegative and always sum to one.
    '''
    ...


def m_step(Y, P):
    '''Return parameters fitted to soft labels by equations (7) and (8).

    Each covariance has 1e-6 * I added to it.

    Y -- training points, N x p
    P -- posterior probabilities, N x M

    Returns the new weights (length M), means (M x p) and covariances (M x p x p).

    The weights always sum to one and no covariance is singular.
    '''
    ...


def log_likelihood(Y, weights, means, covariances):
    '''Return the value of equation (3), found via log-sum-exp.

    Y -- training points, N x p
    weights -- how common each cluster is, length M
    means -- where each cluster sits, M x p
    covariances -- covariance of each cluster, M x p x p

    Returns the log likelihood, a float.

    It is always finite and does not depend on the cluster order.
    '''
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    '''Refine a mixture with repeated use of equations (6), (7) and (8).

    Y -- training points, N x p
    weights -- starting cluster frequencies, length M
    means -- starting cluster positions, M x p
    covariances -- starting cluster covariances, M x p x p
    num_iterations -- number of refinements, int

    Returns the refined weights (length M), means (M x p) and covariances
    (M x p x p), and a list of log likelihoods, one float per refinement.

    Up to rounding, that list never decreases.
    '''
    ...
