def run_em(Y, weights, means, covariances, num_iterations):
    """
    What it does
        Loops over the E-step and M-step and saves the log likelihood after
        each loop, using equations (6), (7), (8) and (3).

    Inputs and outputs
        Y               (N, p)     samples
        weights         (M,)       cluster probabilities at the start
        means           (M, p)     centers at the start
        covariances     (M, p, p)  covariance matrices at the start
        num_iterations  int        number of loops
        -> weights      (M,)       cluster probabilities at the end
        -> means        (M, p)     centers at the end
        -> covariances  (M, p, p)  covariance matrices at the end
        -> saved        list       num_iterations float log likelihoods

    Invariants
        - saved is nondecreasing, to rounding
        - saved[-1] is the log likelihood of the returned clusters
    """
    ...
