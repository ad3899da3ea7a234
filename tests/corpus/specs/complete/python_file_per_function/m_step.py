def m_step(Y, P):
    """
    What it does
        Recomputes the clusters as probability-weighted statistics of the
        samples, using equations (7) and (8). Adds 1e-6 * I to covariances.

    Inputs and outputs
        Y               (N, p)     samples
        P               (N, M)     posterior cluster probabilities
        -> weights      (M,)       recomputed cluster probabilities
        -> means        (M, p)     recomputed centers
        -> covariances  (M, p, p)  recomputed covariance matrices

    Invariants
        - weights sum to 1
        - translating the samples translates the centers and nothing else
        - covariances are positive definite
    """
    ...
