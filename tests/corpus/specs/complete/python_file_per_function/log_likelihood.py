def log_likelihood(Y, weights, means, covariances):
    """
    What it does
        Adds up the log mixture density of the samples, using equation (3)
        and log-sum-exp.

    Inputs and output
        Y            (N, p)     samples
        weights      (M,)       cluster probabilities
        means        (M, p)     cluster centers
        covariances  (M, p, p)  cluster covariance matrices
        -> float                log likelihood

    Invariants
        - finite
        - rotating samples and clusters together leaves it the same
    """
    ...
