# All tensors are torch.float64 and live on the CPU.
# N: batch of samples, p: feature size, M: number of Gaussians.


def e_step(Y, weights, means, covariances):
    '''
    Eq. (6) as a softmax over Gaussians of log weight + log density.

    Inputs:
    - Y: Tensor [N, p] of samples
    - weights: Tensor [M] of mixture probabilities
    - means: Tensor [M, p] of Gaussian locations
    - covariances: Tensor [M, p, p] of Gaussian covariances

    Outputs:
    - P: Tensor [N, M] of posterior probabilities

    Invariants:
    - the posteriors of each sample sum to 1
    - torch.isfinite(P).all()
    '''
    ...


def m_step(Y, P):
    '''
    Closed-form parameter update: Eq. (7) with einsum, then Eq. (8), then a
    jitter of 1e-6 * torch.eye(p) on the covariances.

    Inputs:
    - Y: Tensor [N, p] of samples
    - P: Tensor [N, M] of posterior probabilities

    Outputs, as a tuple:
    - weights: Tensor [M] of updated mixture probabilities
    - means: Tensor [M, p] of updated locations
    - covariances: Tensor [M, p, p] of updated covariances

    Invariants:
    - weights.sum() is 1
    - covariances equals covariances.mT and is positive definite
    '''
    ...


def log_likelihood(Y, weights, means, covariances):
    '''
    Eq. (3): torch.logsumexp over Gaussians, sum over the batch, .item().

    Inputs:
    - Y: Tensor [N, p] of samples
    - weights: Tensor [M] of mixture probabilities
    - means: Tensor [M, p] of Gaussian locations
    - covariances: Tensor [M, p, p] of Gaussian covariances

    Outputs:
    - Python float, the log likelihood of the batch

    Invariants:
    - finite, and the same after shuffling the batch
    '''
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    '''
    Training loop, no autograd. A step is Eq. (6) followed by Eqs. (7)-(8).

    Inputs:
    - Y: Tensor [N, p] of samples
    - weights: Tensor [M], initial mixture probabilities
    - means: Tensor [M, p], initial locations
    - covariances: Tensor [M, p, p], initial covariances
    - num_iterations: int, number of steps

    Outputs, as a tuple:
    - weights: Tensor [M], learned mixture probabilities
    - means: Tensor [M, p], learned locations
    - covariances: Tensor [M, p, p], learned covariances
    - ll_history: list of num_iterations + 1 floats, Eq. (3) at init and per step

    Invariants:
    - ll_history is monotonically non-decreasing (tolerance for rounding)
    - deterministic: same inputs, same outputs
    '''
    ...


def mdl(Y, weights, means, covariances):
    '''
    Regularized loss for model selection, Eqs. (12)-(13).

    Inputs:
    - Y: Tensor [N, p] of samples
    - weights: Tensor [M] of mixture probabilities
    - means: Tensor [M, p] of Gaussian locations
    - covariances: Tensor [M, p, p] of Gaussian covariances

    Outputs:
    - Python float, NLL + 0.5 * num_params * log(N * p)

    Invariants:
    - never under the NLL; the offset is fixed once M is fixed
    '''
    ...


def merge_closest(Y, weights, means, covariances):
    '''
    Prunes one Gaussian by fusing the argmin pair of Eq. (14), with the fused
    parameters from Eqs. (15)-(16). Self-pairs are masked out.

    Inputs:
    - Y: Tensor [N, p] of samples
    - weights: Tensor [M] of mixture probabilities
    - means: Tensor [M, p] of Gaussian locations
    - covariances: Tensor [M, p, p] of Gaussian covariances

    Outputs, as a tuple:
    - Tensor [M-1], the pruned mixture probabilities
    - Tensor [M-1, p], the pruned locations
    - Tensor [M-1, p, p], the pruned covariances

    Invariants:
    - probabilities sum to 1 and covariances are still positive definite
    '''
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    '''
    Sweep over M, high to low: run_em, checkpoint with Eq. (12), prune with
    Eqs. (14)-(16). Init is uniform weights and identity covariances.

    Inputs:
    - Y: Tensor [N, p] of samples
    - max_order: int, first M of the sweep
    - initial_means: Tensor [max_order, p] of first locations
    - num_iterations: int, EM steps per M

    Outputs, as a tuple:
    - checkpoints: dict M -> dict with 'mdl' (float) and the learned 'weights'
      [M], 'means' [M, p], 'covariances' [M, p, p]
    - mdl_history: list of floats, the MDL after each step and each prune

    Invariants:
    - sorted(checkpoints) == list(range(1, max_order + 1))
    - the weights in every checkpoint sum to 1
    '''
    ...
