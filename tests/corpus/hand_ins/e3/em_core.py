import numpy as np


def weighted_logpdf(Y, weights, means, covariances):
    """(N, M) table of log pi_m + log p(y_n | theta_m)."""
    dev = Y[:, None, :] - means[None]
    quad = np.einsum("nmi,mij,nmj->nm", dev, np.linalg.inv(covariances), dev)
    const = Y.shape[1] * np.log(2 * np.pi) + np.log(np.linalg.det(covariances))
    return np.log(weights) - (quad + const) / 2


def e_step(Y, weights, means, covariances):
    """Equation (6)."""
    table = weighted_logpdf(Y, weights, means, covariances)
    return np.exp(table - np.logaddexp.reduce(table, axis=1)[:, None])


def m_step(Y, P):
    """Equations (7) and (8)."""
    n_bar = P.sum(0)
    centers = (P / n_bar).T @ Y
    dev = Y[:, None, :] - centers[None]
    covs = np.einsum("nm,nmi,nmj->mij", P / n_bar, dev, dev)
    return n_bar / Y.shape[0], centers, covs + 1e-6 * np.identity(Y.shape[1])


def log_likelihood(Y, weights, means, covariances):
    """Equation (3)."""
    table = weighted_logpdf(Y, weights, means, covariances)
    return float(np.logaddexp.reduce(table, axis=1).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    """Alternate the two steps."""
    params = (weights, means, covariances)
    record = [log_likelihood(Y, *params)]
    while len(record) <= num_iterations:
        params = m_step(Y, e_step(Y, *params))
        record.append(log_likelihood(Y, *params))
    return (*params, record)
