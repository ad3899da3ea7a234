def merge_closest(Y, weights, means, covariances):
    """
    What it does
        Replaces the closest two clusters by one, using equation (14) to choose
        and equations (15) and (16) to combine.

    Inputs and outputs
        Y               (N, p)       samples
        weights         (M,)         cluster probabilities
        means           (M, p)       cluster centers
        covariances     (M, p, p)    cluster covariance matrices
        -> weights      (M-1,)       probabilities afterwards
        -> means        (M-1, p)     centers afterwards
        -> covariances  (M-1, p, p)  covariance matrices afterwards

    Invariants
        - weights sum to 1
        - the values inside Y have no influence on the result
    """
    ...
