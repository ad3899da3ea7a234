from torch import Tensor

# All tensors are float64. N: samples, p: dimension, M: components.


def e_step(Y: Tensor, weights: Tensor, means: Tensor, covariances: Tensor) -> Tensor:
    """
    What: softmax over components of log prior + log density, i.e. eq. (6).
    Inputs:
        Y           (N, p)     batch of samples
        weights     (M,)       mixture priors
        means       (M, p)     Gaussian centers
        covariances (M, p, p)  Gaussian covariance matrices
    Output:
        P           (N, M)     posterior class probabilities
    Guarantees: P >= 0, and summing over dim 1 gives ones.
    """
    ...


def m_step(Y: Tensor, P: Tensor):
    """
    What: weighted moments, eq. (7), mapped to parameters, eq. (8), plus 1e-6 * eye(p).
    Inputs:
        Y           (N, p)     batch of samples
        P           (N, M)     posterior class probabilities
    Output:
        weights     (M,)       next priors
        means       (M, p)     next centers
        covariances (M, p, p)  next covariance matrices
    Guarantees: weights lie on the simplex; covariances are symmetric PD.
    """
    ...


def log_likelihood(Y: Tensor, weights: Tensor, means: Tensor, covariances: Tensor) -> float:
    """
    What: logsumexp over components, then sum over the batch, i.e. eq. (3).
    Inputs:
        Y           (N, p)     batch of samples
        weights     (M,)       mixture priors
        means       (M, p)     Gaussian centers
        covariances (M, p, p)  Gaussian covariance matrices
    Output:
        the batch log likelihood as a plain float
    Guarantees: finite; equal to the sum of the values for any split of the batch.
    """
    ...


def run_em(Y: Tensor, weights: Tensor, means: Tensor, covariances: Tensor, num_iterations: int):
    """
    What: training loop over eq. (6) and eqs. (7)-(8), with eq. (3) as the metric.
    Inputs:
        Y           (N, p)     batch of samples
        weights     (M,)       priors at step 0
        means       (M, p)     centers at step 0
        covariances (M, p, p)  covariance matrices at step 0
        num_iterations  int    steps to take
    Output:
        weights (M,), means (M, p), covariances (M, p, p) after the last step,
        and a list of num_iterations floats, the log likelihood after each step
    Guarantees: the metric never decreases, up to float error.
    """
    ...


def mdl(Y: Tensor, weights: Tensor, means: Tensor, covariances: Tensor) -> float:
    """
    What: loss regularized by parameter count, eqs. (12)-(13).
    Inputs:
        Y           (N, p)     batch of samples
        weights     (M,)       mixture priors
        means       (M, p)     Gaussian centers
        covariances (M, p, p)  Gaussian covariance matrices
    Output:
        the description length as a plain float
    Guarantees: finite and >= the negative log likelihood.
    """
    ...


def merge_closest(Y: Tensor, weights: Tensor, means: Tensor, covariances: Tensor):
    """
    What: shrinks the model by moment matching its two nearest components;
        nearness is eq. (14) and the matching is eqs. (15)-(16).
    Inputs:
        Y           (N, p)     batch of samples
        weights     (M,)       mixture priors
        means       (M, p)     Gaussian centers
        covariances (M, p, p)  Gaussian covariance matrices
    Output:
        weights (M-1,), means (M-1, p), covariances (M-1, p, p) of the shrunken model
    Guarantees: weights stay on the simplex; the mixture keeps its mean and covariance.
    """
    ...


def estimate_order(Y: Tensor, max_order: int, initial_means: Tensor, num_iterations: int):
    """
    What: train, score with eq. (12), shrink with eqs. (14)-(16), until M = 1 is scored.
        Priors are initialized uniform and covariances to eye(p).
    Inputs:
        Y              (N, p)          batch of samples
        max_order      int             size of the first model
        initial_means  (max_order, p)  centers of the first model
        num_iterations int             training steps per size
    Output:
        a dict keyed by M; each value has "mdl" (float), "weights" (M,), "means" (M, p),
        "covariances" (M, p, p) and "trace" (list of floats, MDL per step)
    Guarantees: max_order keys; every trace is non-increasing up to float error.
    """
    ...
