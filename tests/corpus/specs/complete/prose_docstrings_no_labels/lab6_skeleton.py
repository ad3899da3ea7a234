"""Skeleton for lab 6.

Throughout, N is how many observations there are, p is the length of each,
and M is the number of mixture components.
"""


def e_step(Y, weights, means, covariances):
    """Return the (N, M) array of posterior component probabilities.

    This is equation (6), normalized with log-sum-exp. Y is the (N, p) array
    of observations, weights is the (M,) array of component priors, means is
    the (M, p) array of component centers, and covariances is the (M, p, p)
    array of component covariance matrices. Every row of the result sums to
    one, and no element is negative or NaN.
    """
    ...


def m_step(Y, P):
    """Return re-estimated weights (M,), means (M, p) and covariances (M, p, p).

    Y is the (N, p) array of observations and P is the (N, M) array of their
    posterior component probabilities. The sums of equation (7) go into
    equation (8), after which 1e-6 is added to each covariance's diagonal.
    The weights always sum to one, and the covariances are always symmetric
    and positive definite.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Return the log likelihood of equation (3) as a float.

    The observations Y, of shape (N, p), are scored under the mixture with
    priors weights, of shape (M,), centers means, of shape (M, p), and
    covariance matrices covariances, of shape (M, p, p). Log-sum-exp is used,
    so the answer is always finite. Reordering the components never changes it.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """Fit the mixture to the (N, p) observations Y by equations (6) to (8).

    The fit starts from the priors weights (M,), the centers means (M, p) and
    the covariance matrices covariances (M, p, p), and takes exactly
    num_iterations (an int) steps. It returns the final weights, means and
    covariances, whose shapes match the starting ones, and a list of floats
    with the log likelihood after each step. That list never decreases by
    more than rounding error.
    """
    ...


def mdl(Y, weights, means, covariances):
    """Return the description length of equations (12) and (13) as a float.

    Y holds the observations, shape (N, p). The model being rated has priors
    weights, shape (M,), centers means, shape (M, p), and covariance matrices
    covariances, shape (M, p, p). The answer is always at least the negative
    log likelihood, by a margin that only the sizes determine.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Merge the pair that equation (14) ranks first, using (15) and (16).

    Y holds the observations, shape (N, p). The mixture, which needs two or
    more components, has priors weights (M,), centers means (M, p) and
    covariance matrices covariances (M, p, p). The function returns the
    merged mixture's weights (M-1,), means (M-1, p) and covariances
    (M-1, p, p). Merging always conserves the total weight and never
    touches the other components.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Fit and rate mixtures of every order for the (N, p) observations Y.

    The int max_order is the first order, whose components start with equal
    priors, identity covariances and the centers in initial_means, shape
    (max_order, p). Each order gets num_iterations (an int) EM steps, is rated
    by equation (12), and is merged by equations (14) to (16) to start the next.
    The function returns a dict from order M to the float rating, a dict from
    M to the fitted weights (M,), means (M, p) and covariances (M, p, p), and
    a list of floats with the rating after every step. Both dicts always hold
    all the orders from 1 to max_order, and within an order the ratings never
    rise by more than rounding error.
    """
    ...
