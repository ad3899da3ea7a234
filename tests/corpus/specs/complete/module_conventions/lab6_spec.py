"""Lab 6 specifications.

Conventions shared by all functions, for arguments and results:

    Y               (N, p)      the data set, one sample per row
    weights         (M,)        prior probability of each cluster
    means           (M, p)      center of each cluster
    covariances     (M, p, p)   covariance matrix of each cluster
    P               (N, M)      posterior probability of cluster m for sample n
    num_iterations  int         EM iterations to run at a given order
"""


def e_step(Y, weights, means, covariances):
    """Purpose: the expectation step, eq (6), carried out on logs.
    Args: Y, weights, means, covariances (see conventions).
    Returns: P.
    Post: rows of P are nonnegative and sum to 1.
    """
    ...


def m_step(Y, P):
    """Purpose: the maximization step, eqs (7) and (8), with 1e-6 I added.
    Args: Y, P (see conventions).
    Returns: updated weights, means, covariances.
    Post: weights sum to 1; covariances are symmetric positive definite.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Purpose: the objective of EM, eq (3), by log-sum-exp.
    Args: Y, weights, means, covariances (see conventions).
    Returns: the log likelihood, a float.
    Post: finite; unaffected by permuting clusters.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """Purpose: iterate eqs (6)-(8) from the given starting parameters.
    Args: Y, weights, means, covariances, num_iterations (see conventions).
    Returns: final weights, means, covariances, and a list of num_iterations
        floats giving the log likelihood after each iteration.
    Post: the list is nondecreasing to rounding accuracy.
    """
    ...


def mdl(Y, weights, means, covariances):
    """Purpose: compare models of different order through eqs (12) and (13).
    Args: Y, weights, means, covariances (see conventions).
    Returns: the description length, a float.
    Post: the penalty is nonnegative and depends on N, p and M only.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Purpose: remove one cluster, choosing by eq (14) and pooling by eqs (15), (16).
    Args: Y, weights, means, covariances (see conventions), M >= 2.
    Returns: pooled weights (M-1,), means (M-1, p), covariances (M-1, p, p).
    Post: weights sum to 1; clusters outside the pair are unchanged.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Purpose: fit, score and merge at each order in turn, by eqs (12) and (14)-(16),
        starting with equal weights and identity covariances.
    Args: Y, num_iterations (see conventions); max_order, int, the first order;
        initial_means, (max_order, p), the first centers.
    Returns: dict M -> float MDL; dict M -> (weights, means, covariances);
        list of floats, the MDL after each iteration and merge.
    Post: each order from max_order to 1 is present exactly once.
    """
    ...
