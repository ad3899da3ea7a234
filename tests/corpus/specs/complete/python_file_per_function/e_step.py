def e_step(Y, weights, means, covariances):
    """
    What it does
        Gives each sample a probability for each cluster, using equation (6).
        The ratio is taken as a difference of logs.

    Inputs and output
        Y            (N, p)     samples
        weights      (M,)       cluster probabilities before seeing a sample
        means        (M, p)     cluster centers
        covariances  (M, p, p)  cluster covariance matrices
        -> P         (N, M)     cluster probabilities after seeing each sample

    Invariants
        - P sums to 1 along axis 1
        - if all clusters share a center and covariance, every row equals weights
    """
    ...
