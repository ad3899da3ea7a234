# Lab 6 - specs first, code later.
# N points, p dims, M gaussians


def e_step(Y, weights, means, covariances):
    '''
    Works out eq (6) in log space. Y is the (N,p) data, weights the (M,)
    priors, means the (M,p) centers and covariances the (M,p,p) covariance
    matrices. Hands back P, the (N,M) table of posterior probabilities.
    A point's probabilities always add to 1 and are never negative.
    '''
    ...


def m_step(Y, P):
    '''
    Does the weighted sums in eq (7), then the update in eq (8), then bumps
    each covariance by 1e-6*I. Y is the (N,p) data and P the (N,M)
    posteriors. Hands back the new priors (weights, (M,)), centers (means,
    (M,p)) and covariance matrices (covariances, (M,p,p)).
    The priors always add to 1 and the covariances are always symmetric PD.
    '''
    ...


def log_likelihood(Y, weights, means, covariances):
    '''
    Eq (3), using logsumexp. Y is the (N,p) data, weights the (M,) priors,
    means the (M,p) centers, covariances the (M,p,p) covariance matrices.
    Hands back the log likelihood as a plain float, which has to be finite
    even if some point is miles from every center.
    '''
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    '''
    Calls e_step (eq 6) and m_step (eqs 7, 8) num_iterations times (an int).
    Y is the (N,p) data; weights (M,), means (M,p) and covariances (M,p,p)
    are the priors, centers and covariance matrices to start from.
    Hands back the fitted versions of those three, same shapes, followed by a
    list with the eq (3) log likelihood after every round (num_iterations
    floats). Rounding aside, that list should never go downhill.
    '''
    ...


def mdl(Y, weights, means, covariances):
    '''
    Eq (12), with the number of free parameters from eq (13). Y is the (N,p)
    data, weights the (M,) priors, means the (M,p) centers, covariances the
    (M,p,p) covariance matrices. Hands back the description length as a float.
    It always sits above the cost by the penalty, e.g. 8.5*log(1000) for
    N=500, p=2, M=3.
    '''
    ...


def merge_closest(Y, weights, means, covariances):
    '''
    Finds the two gaussians that eq (14) says are nearest and swaps them for
    the one from eqs (15) and (16). Y is the (N,p) data, weights the (M,)
    priors (M > 1), means the (M,p) centers, covariances the (M,p,p)
    covariance matrices. Hands back the slimmer model: weights (M-1,), means
    (M-1,p), covariances (M-1,p,p).
    The new gaussian's prior is always the sum of the two old ones, so the
    total stays 1, and the rest are not touched.
    '''
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    '''
    The whole search: equal priors and identity covariances, then fit, score
    with eq (12), merge with eqs (14)-(16), until a lone gaussian has been
    scored. Y is the (N,p) data, max_order the int number of gaussians to
    open with, initial_means their (max_order,p) centers, and num_iterations
    the int number of EM rounds per order.
    Hands back a dict that maps M to its final MDL (float), its weights (M,),
    means (M,p) and covariances (M,p,p), and a list of floats with one MDL
    per round. Every M from 1 up is always there, and each list's last value
    matches the final MDL.
    '''
    ...
