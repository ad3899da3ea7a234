def e_step(Y, weights, means, covariances):
    """Class posteriors, eq. (6), via logsumexp.

    In: Y (N,p) data; weights (M,) priors; means (M,p) class centers;
    covariances (M,p,p) class covariances.
    Out: P (N,M), posterior of class m for point n.
    Post: a point's posteriors are >= 0 and sum to 1.
    """
    ...


def m_step(Y, P):
    """New parameters from eqs. (7), (8); covariances get +1e-6*I.

    In: Y (N,p) data; P (N,M) posteriors.
    Out: weights (M,) priors; means (M,p) centers; covariances (M,p,p) class covariances.
    Post: weights sum to 1; covariances symmetric, eigenvalues > 0.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Fit of the mixture, eq. (3), via logsumexp.

    In: Y (N,p) data; weights (M,) priors; means (M,p) class centers;
    covariances (M,p,p) class covariances.
    Out: float, log likelihood of all points.
    Post: finite; doubles if Y is repeated twice.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """EM loop over eqs. (6)-(8).

    In: Y (N,p) data; weights (M,), means (M,p), covariances (M,p,p) the
    initial guess; num_iterations (int) loop count.
    Out: fitted weights (M,), means (M,p), covariances (M,p,p); list of
    num_iterations+1 log likelihoods, initial one first.
    Post: list never decreases (beyond rounding).
    """
    ...


def mdl(Y, weights, means, covariances):
    """Penalized cost, eqs. (12), (13).

    In: Y (N,p) data; weights (M,) priors; means (M,p) class centers;
    covariances (M,p,p) class covariances.
    Out: float, description length.
    Post: result >= -log_likelihood(Y, weights, means, covariances).
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Merge the min-distance pair, eq. (14), using eqs. (15), (16).

    In: Y (N,p) data; weights (M,) priors; means (M,p) class centers;
    covariances (M,p,p) class covariances.
    Out: merged model, weights (M-1,), means (M-1,p), covariances (M-1,p,p).
    Post: weights sum to 1; weights @ means is the same as before.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Fit / score by eq. (12) / merge, down to M=1. Starts at equal weights, R=I.

    In: Y (N,p) data; max_order (int) first M; initial_means (max_order,p) first
    centers; num_iterations (int) EM loops per M.
    Out: {M: MDL float}; {M: fitted (M,), (M,p), (M,p,p) arrays}; {M: list of
    num_iterations MDL floats, one per loop}.
    Post: all three have keys 1..max_order; each list is nonincreasing (beyond rounding).
    """
    ...
