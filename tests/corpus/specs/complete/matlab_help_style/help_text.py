# I come from MATLAB, so these read like help text.


def e_step(Y, weights, means, covariances):
    """E_STEP Posterior probabilities of mixture components.
    P = E_STEP(Y, WEIGHTS, MEANS, COVARIANCES) evaluates equation (6) for the
    N-by-p data matrix Y. WEIGHTS is a vector of M mixing proportions, MEANS is
    an M-by-p matrix of component means, and COVARIANCES is an M-by-p-by-p array
    of component covariances. P is the N-by-M matrix of posteriors, obtained
    from log densities.

    Each row of P sums to 1 and all elements are nonnegative.
    """
    ...


def m_step(Y, P):
    """M_STEP Update mixture parameters.
    [WEIGHTS, MEANS, COVARIANCES] = M_STEP(Y, P) applies equations (7) and (8)
    to the N-by-p data matrix Y and the N-by-M posterior matrix P. WEIGHTS is
    the vector of M new mixing proportions, MEANS the M-by-p matrix of new
    means, and COVARIANCES the M-by-p-by-p array of new covariances, each with
    1e-6*eye(p) added.

    WEIGHTS sums to 1. Every page of COVARIANCES is symmetric positive definite.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """LOG_LIKELIHOOD Log likelihood of a Gaussian mixture.
    LL = LOG_LIKELIHOOD(Y, WEIGHTS, MEANS, COVARIANCES) returns the scalar log
    likelihood, equation (3), of the N-by-p data matrix Y under the mixture with
    M-element proportion vector WEIGHTS, M-by-p mean matrix MEANS and
    M-by-p-by-p covariance array COVARIANCES.

    LL is always finite and does not depend on the order of the rows of Y.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """RUN_EM Fit a Gaussian mixture by expectation-maximization.
    [W, MU, R, H] = RUN_EM(Y, WEIGHTS, MEANS, COVARIANCES, NUM_ITERATIONS) makes
    NUM_ITERATIONS (an integer) passes of equations (6)-(8) over the N-by-p data
    matrix Y, starting from the M-element proportions WEIGHTS, M-by-p means
    MEANS and M-by-p-by-p covariances COVARIANCES. W, MU and R are the fitted
    versions of those three and have the same sizes. H is a list of
    NUM_ITERATIONS scalars, the log likelihood (3) after each pass.

    diff(H) is nonnegative to within roundoff.
    """
    ...


def mdl(Y, weights, means, covariances):
    """MDL Minimum description length criterion.
    V = MDL(Y, WEIGHTS, MEANS, COVARIANCES) returns the scalar description
    length, equations (12) and (13), for the N-by-p data matrix Y and the mixture
    with M-element proportion vector WEIGHTS, M-by-p mean matrix MEANS and
    M-by-p-by-p covariance array COVARIANCES.

    V is never smaller than the negative log likelihood.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """MERGE_CLOSEST Merge two mixture components.
    [W, MU, R] = MERGE_CLOSEST(Y, WEIGHTS, MEANS, COVARIANCES) merges the pair
    minimizing equation (14), using (15) and (16). Y is the N-by-p data matrix,
    WEIGHTS the M-element proportion vector, MEANS the M-by-p mean matrix and
    COVARIANCES the M-by-p-by-p covariance array. The merged proportions W have
    M-1 elements, the means MU are (M-1)-by-p and the covariances R are
    (M-1)-by-p-by-p.

    W sums to 1, and components outside the pair are returned unchanged.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """ESTIMATE_ORDER Compare mixture orders by MDL.
    [V, FITS, T] = ESTIMATE_ORDER(Y, MAX_ORDER, INITIAL_MEANS, NUM_ITERATIONS)
    fits the N-by-p data matrix Y at each order from the integer MAX_ORDER down
    to 1, with NUM_ITERATIONS (an integer) EM passes apiece, scoring by equation
    (12) and merging by (14)-(16). INITIAL_MEANS is the MAX_ORDER-by-p matrix of
    starting means; proportions start equal and covariances start at eye(p).
    V is a vector of MAX_ORDER scores. FITS is a list of MAX_ORDER fitted models,
    with arrays of size M, M-by-p and M-by-p-by-p. T is the
    MAX_ORDER-by-NUM_ITERATIONS matrix of scores after each pass.

    The last column of T equals V, and each row of T is non-increasing to within
    roundoff.
    """
    ...
