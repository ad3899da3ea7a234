# Part 2 specifications. Sizes: N points, p coordinates, M Gaussians.


def mdl(Y, weights, means, covariances):
    """
    What it does:
        Eq (12), with L(M) from Eq (13).
    Takes:
        Y            N x p      points
        weights      M          priors
        means        M x p      centers
        covariances  M x p x p  covariance of each Gaussian
    Gives:
        score        float      description length
    Should always hold:
        The score is the cost plus a penalty that is never negative.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """
    What it does:
        Eq (14) chooses two Gaussians; Eq (15) and Eq (16) make them one.
    Takes:
        Y            N x p      points
        weights      M          priors
        means        M x p      centers
        covariances  M x p x p  covariance of each Gaussian
    Gives:
        w_new        M-1            priors that remain
        mu_new       (M-1) x p      centers that remain
        R_new        (M-1) x p x p  covariances that remain
    Should always hold:
        Priors sum to one. Gaussians that were not chosen do not change.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """
    What it does:
        Sets equal priors and identity covariances, then for each order runs
        EM, saves Eq (12), and merges if two or more Gaussians are left.
    Takes:
        Y               N x p          points
        max_order       int            first order
        initial_means   max_order x p  first centers
        num_iterations  int            passes per order
    Gives:
        scores   dict, M -> float, the final MDL
        fits     dict, M -> priors (M), centers (M x p), covariances (M x p x p)
        history  list of floats, MDL after every pass and merge
    Should always hold:
        scores and fits share the keys 1..max_order, and scores[M] is the mdl
        of fits[M].
    """
    ...
