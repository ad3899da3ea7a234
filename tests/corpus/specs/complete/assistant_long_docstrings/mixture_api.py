"""
Gaussian mixture estimation with EM and MDL order selection.

This module contains specifications only. Dimension names: N is the sample
count, p the feature count, and M the component count. Logs are base e.
"""


def e_step(Y, weights, means, covariances):
    """
    PURPOSE
        Perform the expectation step. For every sample and component, compute
        the posterior probability given by Equation (6).

    INPUTS
        Y           -- float array, shape (N, p). Each row is one sample.
        weights     -- float array, shape (M,). Prior component probabilities.
        means       -- float array, shape (M, p). Each row is a component mean.
        covariances -- float array, shape (M, p, p). Component covariances.

    OUTPUTS
        P -- float array, shape (N, M). Posterior membership probabilities.

    METHOD
        Step 1. Evaluate the log of the density in Equation (1) for all pairs.
        Step 2. Add the log prior of the component.
        Step 3. Shift each row by its maximum.
        Step 4. Exponentiate and divide by the row total.

    GUARANTEES
        * np.allclose(P.sum(axis=1), 1.0)
        * (P >= 0).all() and (P <= 1).all()
        * No NaN appears, even thousands of standard deviations from the data.

    NUMERICAL CONSIDERATIONS
        After the shift, the largest term in each row is exactly one, so the
        divisor can never vanish and no epsilon is required.
    """
    ...


def m_step(Y, P):
    """
    PURPOSE
        Perform the maximization step. Compute the expected statistics in
        Equation (7) and substitute them into Equation (8).

    INPUTS
        Y -- float array, shape (N, p). Each row is one sample.
        P -- float array, shape (N, M). Membership probabilities.

    OUTPUTS
        weights     -- shape (M,). Share of the data owned by each component.
        means       -- shape (M, p). Membership-weighted averages.
        covariances -- shape (M, p, p). Membership-weighted scatter matrices.

    METHOD
        Step 1. Sum the memberships to obtain effective counts.
        Step 2. Form weighted first and second moments.
        Step 3. Center the second moment and average it with its transpose.
        Step 4. Add 1e-6 times the identity.

    GUARANTEES
        * The weights are non-negative and add up to one.
        * Every covariance is symmetric and strictly positive definite.

    EDGE CASES
        If a component owns one sample only, its covariance reduces to the
        regularizer. Components with no membership at all are not supported.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """
    PURPOSE
        Report how well the mixture accounts for the data, per Equation (3).

    INPUTS
        Y           -- float array, shape (N, p). Each row is one sample.
        weights     -- float array, shape (M,). Prior component probabilities.
        means       -- float array, shape (M, p). Each row is a component mean.
        covariances -- float array, shape (M, p, p). Component covariances.

    OUTPUTS
        A built-in float: the log likelihood of the complete sample.

    METHOD
        Apply log-sum-exp to log prior plus log density for each sample, then
        add the N results.

    GUARANTEES
        * The value is finite. It is usually negative but need not be.
        * Concatenating two data sets adds their log likelihoods.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """
    PURPOSE
        Refine an initial mixture by alternating Equation (6) with Equations
        (7) and (8), recording Equation (3) for the convergence plot.

    INPUTS
        Y              -- shape (N, p). Samples to be clustered.
        weights        -- shape (M,). Initial priors.
        means          -- shape (M, p). Initial means.
        covariances    -- shape (M, p, p). Initial covariances.
        num_iterations -- int, at least 1. Number of E/M pairs to execute.

    OUTPUTS
        weights     -- shape (M,). Refined priors.
        means       -- shape (M, p). Refined means.
        covariances -- shape (M, p, p). Refined covariances.
        history     -- list of num_iterations + 1 floats. Log likelihoods, of
                       which the first belongs to the initial mixture.

    GUARANTEES
        * history[i + 1] >= history[i] - 1e-6 for every i.
        * The routine is deterministic and does not modify its arguments.

    NON-GOALS
        It does not restart, test for convergence, or promise a global optimum.
    """
    ...


def mdl(Y, weights, means, covariances):
    """
    PURPOSE
        Compute the minimum description length of Equation (12). The number of
        free parameters L follows Equation (13): one weight, p mean entries and
        p(p+1)/2 covariance entries per component, less one overall.

    INPUTS
        Y           -- float array, shape (N, p). Each row is one sample.
        weights     -- float array, shape (M,). Prior component probabilities.
        means       -- float array, shape (M, p). Each row is a component mean.
        covariances -- float array, shape (M, p, p). Component covariances.

    OUTPUTS
        A built-in float: the description length.

    GUARANTEES
        * Adding log_likelihood to it gives L * log(N * p) / 2.
        * It is finite whenever the log likelihood is.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """
    PURPOSE
        Simplify the mixture by fusing its two most similar components, where
        similarity is Equation (14) and fusion is Equations (15) and (16).

    INPUTS
        Y           -- float array, shape (N, p). Samples; provides N.
        weights     -- float array, shape (M,). Priors. Requires M >= 2.
        means       -- float array, shape (M, p). Each row is a component mean.
        covariances -- float array, shape (M, p, p). Component covariances.

    OUTPUTS
        weights     -- shape (M - 1,). Priors of the simplified mixture.
        means       -- shape (M - 1, p). Its means.
        covariances -- shape (M - 1, p, p). Its covariances.

    METHOD
        Step 1. Enumerate the M(M-1)/2 unordered pairs.
        Step 2. Fuse each tentatively and compare log determinants.
        Step 3. Remove the winning pair and append its fusion.

    GUARANTEES
        * The priors add up to one.
        * Surviving components keep their values and relative order.

    EDGE CASES
        Two identical components are at distance zero, the least possible.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """
    PURPOSE
        Produce the evidence for choosing M: fit every order, largest first,
        and evaluate Equation (12) for each.

    INPUTS
        Y              -- shape (N, p). Samples to be clustered.
        max_order      -- int. The largest order examined.
        initial_means  -- shape (max_order, p). Means of the first mixture.
        num_iterations -- int. EM iterations executed at every order.

    OUTPUTS
        summary -- dict keyed by order M. Each value has "mdl" (float),
                   "weights" (M,), "means" (M, p), "covariances" (M, p, p).
        trace   -- list of (order, MDL float) pairs, one after each iteration
                   and one after each merge.

    METHOD
        Step 1. Use equal priors and identity covariances.
        Step 2. Call run_em, then store the parameters and their MDL.
        Step 3. Stop at order 1; otherwise call merge_closest and repeat.

    GUARANTEES
        * sorted(summary) == list(range(1, max_order + 1))
        * Among trace entries of one order, MDL never grows beyond rounding.
    """
    ...
