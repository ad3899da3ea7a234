def mdl(Y, weights, means, covariances):
    """
    What it does
        Penalizes the cost for model size, using equations (12) and (13).

    Inputs and output
        Y            (N, p)     samples
        weights      (M,)       cluster probabilities
        means        (M, p)     cluster centers
        covariances  (M, p, p)  cluster covariance matrices
        -> float                description length

    Invariants
        - an EM loop cannot raise it, to rounding
        - it is at least the cost
    """
    ...
