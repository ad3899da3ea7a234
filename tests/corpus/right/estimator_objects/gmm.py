"""An estimator class in the scikit-learn manner, built on the required functions."""
import numpy as np
from scipy.special import logsumexp
from scipy.stats import multivariate_normal


def _estimate_log_prob(Y, means, covariances):
    out = np.empty((len(Y), len(means)))
    for k in range(len(means)):
        out[:, k] = multivariate_normal.logpdf(Y, means[k], covariances[k])
    return out


def e_step(Y, weights, means, covariances):
    log_resp = _estimate_log_prob(Y, means, covariances) + np.log(weights)
    return np.exp(log_resp - logsumexp(log_resp, axis=1, keepdims=True))


def m_step(Y, P, reg_covar=1e-6):
    n_samples, n_features = Y.shape
    nk = P.sum(axis=0) + 10 * np.finfo(float).eps
    means = P.T @ Y / nk[:, np.newaxis]
    covariances = np.zeros((len(nk), n_features, n_features))
    for k in range(len(nk)):
        diff = Y - means[k]
        covariances[k] = np.dot(P[:, k] * diff.T, diff) / nk[k]
        covariances[k] += reg_covar * np.eye(n_features)
    return nk / n_samples, means, covariances


def log_likelihood(Y, weights, means, covariances):
    weighted = _estimate_log_prob(Y, means, covariances) + np.log(weights)
    return float(logsumexp(weighted, axis=1).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    scores = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        resp = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, resp)
        scores.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, scores


def mdl(Y, weights, means, covariances):
    n_samples, n_features = Y.shape
    cov_params = n_features * (n_features + 1) / 2
    n_parameters = len(weights) * (1 + n_features + cov_params) - 1
    return -log_likelihood(Y, weights, means, covariances) + 0.5 * n_parameters * np.log(n_samples * n_features)


def merge_closest(Y, weights, means, covariances):
    K = len(weights)
    D = np.full((K, K), np.inf)
    cache = {}
    for i, j in zip(*np.triu_indices(K, 1)):
        w = weights[i] + weights[j]
        mu = (weights[i] * means[i] + weights[j] * means[j]) / w
        Ri = covariances[i] + np.outer(means[i] - mu, means[i] - mu)
        Rj = covariances[j] + np.outer(means[j] - mu, means[j] - mu)
        R = (weights[i] * Ri + weights[j] * Rj) / w
        cache[i, j] = w, mu, R
        ld, ldi, ldj = (np.linalg.slogdet(C)[1] for C in (R, covariances[i], covariances[j]))
        D[i, j] = len(Y) / 2 * (weights[i] * (ld - ldi) + weights[j] * (ld - ldj))
    i, j = np.unravel_index(np.argmin(D), D.shape)
    new_w, new_mu, new_R = (np.delete(x, j, axis=0) for x in (weights, means, covariances))
    new_w[i], new_mu[i], new_R[i] = cache[i, j]
    return new_w, new_mu, new_R


class FittedGMM:
    def __init__(self, Y, start, n_iter):
        self.X_ = Y
        self.weights_, self.means_, self.covariances_, self.log_likelihoods_ = run_em(Y, *start, n_iter)
        self.mdl_ = mdl(Y, *self.params)
        self.mdl_path_ = self.mdl_ + self.log_likelihoods_[-1] - np.array(self.log_likelihoods_)
        self.labels_ = e_step(Y, *self.params).argmax(axis=1)

    @property
    def params(self):
        return self.weights_, self.means_, self.covariances_


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Returns the fitted models ranked by MDL, winner first."""
    start = np.full(max_order, 1 / max_order), initial_means, np.array([np.eye(Y.shape[1])] * max_order)
    models = []
    for M in range(max_order, 0, -1):
        models.append(FittedGMM(Y, start, num_iterations))
        if M > 1:
            start = merge_closest(Y, *models[-1].params)
    return sorted(models, key=lambda model: model.mdl_)
