# specs as comments + the asserts I'd hold the output to. not meant to be run.
import numpy as np


# ---- e_step(Y, weights, means, covariances) -> P
# bayes rule for the hidden label of each sample, eq 6
# Y:[N,p] samples | weights:[M] priors | means:[M,p] centers | covariances:[M,p,p] cluster covs
# P:[N,M] label posteriors
def post_e_step(P):
    assert np.allclose(P.sum(axis=1), 1)
    assert (P >= 0).all()


# ---- m_step(Y, P) -> weights, means, covariances
# expected stats (eq 7) then param update (eq 8), +1e-6*I on the covs
# Y:[N,p] samples | P:[N,M] soft labels
# weights:[M] new priors | means:[M,p] new centers | covariances:[M,p,p] new covs
def post_m_step(weights, covariances):
    assert np.isclose(weights.sum(), 1)
    assert (np.linalg.eigvalsh(covariances) > 0).all()


# ---- log_likelihood(Y, weights, means, covariances) -> ll
# sum over samples of log(mixture pdf), eq 3
# Y:[N,p] samples | weights:[M] mix probs | means:[M,p] centers | covariances:[M,p,p] cluster covs
# ll:float log likelihood
def post_log_likelihood(ll, ll_shuffled_rows):
    assert np.isfinite(ll) and np.isclose(ll, ll_shuffled_rows)


# ---- run_em(Y, weights, means, covariances, num_iterations) -> weights, means, covariances, hist
# E (eq 6) then M (eq 7, 8) over and over, logging eq 3
# Y:[N,p] samples | weights:[M], means:[M,p], covariances:[M,p,p] init params | num_iterations:int how many rounds
# fitted weights:[M], means:[M,p], covariances:[M,p,p] | hist:[num_iterations+1] log likelihoods
def post_run_em(hist):
    assert (np.diff(hist) >= -1e-6).all()  # never drops


# ---- mdl(Y, weights, means, covariances) -> score
# neg log likelihood + model size penalty, eq 12 w/ L from eq 13
# Y:[N,p] samples | weights:[M], means:[M,p], covariances:[M,p,p] model under test
# score:float description length
def post_mdl(score, ll, L, N, p):
    assert np.isclose(score + ll, 0.5 * L * np.log(N * p))


# ---- merge_closest(Y, weights, means, covariances) -> w2, mu2, R2
# argmin of pair distance (eq 14), squash that pair into one (eq 15, 16)
# Y:[N,p] samples | weights:[M], means:[M,p], covariances:[M,p,p] model before
# w2:[M-1] weights after | mu2:[M-1,p] means after | R2:[M-1,p,p] covariances after
def post_merge_closest(weights, means, w2, mu2):
    assert np.isclose(w2.sum(), 1)
    assert np.allclose(w2 @ mu2, weights @ means)  # same overall mean


# ---- estimate_order(Y, max_order, initial_means, num_iterations) -> scores, fits, trace
# M = max_order..1: run_em, save mdl (eq 12), merge (eq 14-16). pick the min
# Y:[N,p] samples | max_order:int first M | initial_means:[max_order,p] seeds | num_iterations:int rounds per M
# scores:{M: float} mdl | fits:{M: ([M],[M,p],[M,p,p])} params | trace:list[float] mdl per round
def post_estimate_order(scores, fits, max_order):
    assert sorted(scores) == list(range(1, max_order + 1))
    assert all(len(fits[M][0]) == M for M in fits)
