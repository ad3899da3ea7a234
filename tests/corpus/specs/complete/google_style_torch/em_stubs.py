"""Lab 6 stubs. Every tensor is torch.float64 and lives on the CPU."""


def e_step(Y, weights, means, covariances):
    """Responsibilities of each Gaussian for each sample (handout eq. 6).

    Builds the log joint with torch.linalg.cholesky and a triangular solve,
    then applies torch.softmax along the component axis.

    Args:
        Y (Tensor[N, p]): Samples.
        weights (Tensor[M]): Mixture coefficients.
        means (Tensor[M, p]): Gaussian centers.
        covariances (Tensor[M, p, p]): Gaussian covariance matrices.

    Returns:
        Tensor[N, M]: The responsibilities P.

    Guarantees:
        P.sum(dim=1) is all ones and torch.isfinite(P).all() holds.
    """
    ...


def m_step(Y, P):
    """Weighted maximum likelihood update (handout eqs. 7 and 8).

    The second moment is one einsum, "nm,ni,nj->mij". Afterwards 1e-6 is added
    along each covariance diagonal.

    Args:
        Y (Tensor[N, p]): Samples.
        P (Tensor[N, M]): Responsibilities.

    Returns:
        weights (Tensor[M]): Updated mixture coefficients.
        means (Tensor[M, p]): Updated centers.
        covariances (Tensor[M, p, p]): Updated covariance matrices.

    Guarantees:
        The coefficients form a probability vector, and the covariances are
        symmetric positive definite.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """Data log likelihood (handout eq. 3), through torch.logsumexp.

    Args:
        Y (Tensor[N, p]): Samples.
        weights (Tensor[M]): Mixture coefficients.
        means (Tensor[M, p]): Gaussian centers.
        covariances (Tensor[M, p, p]): Gaussian covariance matrices.

    Returns:
        float: The summed log density, unwrapped with .item().

    Guarantees:
        Agrees with MultivariateNormal.log_prob(Y).sum() when M is 1.
        Permuting the components has no effect.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """EM loop: eq. 6, then eqs. 7 and 8, then log eq. 3.

    Args:
        Y (Tensor[N, p]): Samples.
        weights (Tensor[M]): Coefficients at iteration 0.
        means (Tensor[M, p]): Centers at iteration 0.
        covariances (Tensor[M, p, p]): Covariance matrices at iteration 0.
        num_iterations (int): Times to go round the loop.

    Returns:
        weights (Tensor[M]): Learned coefficients.
        means (Tensor[M, p]): Learned centers.
        covariances (Tensor[M, p, p]): Learned covariance matrices.
        curve (list[float]): One log likelihood for each iteration.

    Guarantees:
        len(curve) == num_iterations, and successive differences of curve are
        nonnegative apart from rounding.
    """
    ...


def mdl(Y, weights, means, covariances):
    """Model selection score (handout eqs. 12 and 13).

    Args:
        Y (Tensor[N, p]): Samples.
        weights (Tensor[M]): Mixture coefficients.
        means (Tensor[M, p]): Gaussian centers.
        covariances (Tensor[M, p, p]): Gaussian covariance matrices.

    Returns:
        float: Description length in nats.

    Guarantees:
        With Y and M held fixed, it falls by exactly as much as the log
        likelihood rises.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """Moment-match the nearest two Gaussians into one.

    Nearness is handout eq. 14; the replacement is eqs. 15 and 16.

    Args:
        Y (Tensor[N, p]): Samples, consulted for their number only.
        weights (Tensor[M]): Mixture coefficients.
        means (Tensor[M, p]): Gaussian centers.
        covariances (Tensor[M, p, p]): Gaussian covariance matrices.

    Returns:
        weights (Tensor[M-1]): Surviving coefficients.
        means (Tensor[M-1, p]): Surviving centers.
        covariances (Tensor[M-1, p, p]): Surviving covariance matrices.

    Raises:
        ValueError: If there is only one Gaussian.

    Guarantees:
        Coefficients sum to 1. Gaussians outside the pair keep their values.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Top-down order search scored by eq. 12, merging by eqs. 14-16.

    The first fit uses equal coefficients and identity covariances. Every
    later fit is warm-started from the merged result of the previous one.

    Args:
        Y (Tensor[N, p]): Samples.
        max_order (int): Number of Gaussians in the first fit.
        initial_means (Tensor[max_order, p]): Their starting centers.
        num_iterations (int): EM iterations in each fit.

    Returns:
        mdls (dict[int, float]): Score of each order.
        fits (dict[int, tuple]): For order M, the learned weights [M],
            means [M, p] and covariances [M, p, p].
        log (list[float]): MDL after each iteration and each merge.

    Guarantees:
        mdls and fits share the keys 1..max_order, and fits[M] has exactly M
        Gaussians.
    """
    ...
