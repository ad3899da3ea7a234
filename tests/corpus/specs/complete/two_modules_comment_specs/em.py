# Part 1 specifications. Sizes: N points, p coordinates, M Gaussians.


def e_step(Y, weights, means, covariances):
    """
    What it does:
        Eq (6). Weighs each Gaussian's density by its prior and normalizes,
        all in logs.
    Takes:
        Y            N x p      points
        weights      M          priors
        means        M x p      centers
        covariances  M x p x p  covariance of each Gaussian
    Gives:
        P            N x M      posterior of each Gaussian at each point
    Should always hold:
        P has unit row sums and no negative entries.
    """
    ...


def m_step(Y, P):
    """
    What it does:
        Eq (7) and Eq (8), followed by adding 1e-6 I to the covariances.
    Takes:
        Y            N x p      points
        P            N x M      posteriors
    Gives:
        weights      M          new priors
        means        M x p      new centers
        covariances  M x p x p  new covariance of each Gaussian
    Should always hold:
        Priors sum to one. Covariances are symmetric positive definite.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """
    What it does:
        Eq (3), with log-sum-exp.
    Takes:
        Y            N x p      points
        weights      M          priors
        means        M x p      centers
        covariances  M x p x p  covariance of each Gaussian
    Gives:
        ll           float      log likelihood
    Should always hold:
        ll is finite and ignores the numbering of the Gaussians.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """
    What it does:
        Eq (6), Eq (7), Eq (8) over and over, saving Eq (3) each time.
    Takes:
        Y               N x p      points
        weights         M          starting priors
        means           M x p      starting centers
        covariances     M x p x p  starting covariances
        num_iterations  int        number of passes
    Gives:
        weights         M          fitted priors
        means           M x p      fitted centers
        covariances     M x p x p  fitted covariances
        saved           list of num_iterations floats, the log likelihoods
    Should always hold:
        Later values in saved are no smaller than earlier ones, to rounding.
    """
    ...
