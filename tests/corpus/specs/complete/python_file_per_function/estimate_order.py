def estimate_order(Y, max_order, initial_means, num_iterations):
    """
    What it does
        Fits ever smaller mixtures, using equation (12) to score each and
        equations (14)-(16) to get the next. The first has equal weights and
        identity covariances.

    Inputs and outputs
        Y               (N, p)          samples
        max_order       int             size of the first mixture
        initial_means   (max_order, p)  centers of the first mixture
        num_iterations  int             EM loops per mixture
        -> scores       dict            float MDL for each M
        -> mixtures     dict            fitted weights (M,), means (M, p),
                                        covariances (M, p, p) for each M
        -> saved        list            float MDL after each loop

    Invariants
        - scores and mixtures have keys 1 to max_order
        - mixtures[1] has the single weight 1
    """
    ...
