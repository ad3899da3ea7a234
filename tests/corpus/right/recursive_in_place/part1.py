import numpy as np
import scipy.special


def joint(Y, weights, means, covariances):
    J = np.tile(np.log(weights), (len(Y), 1))
    for m, (mu, R) in enumerate(zip(means, covariances)):
        e = Y - mu
        J[:, m] -= 0.5 * (e.T * np.linalg.solve(R, e.T)).sum(0)
        J[:, m] -= 0.5 * np.log(np.linalg.eigvalsh(R)).sum()
    J -= 0.5 * Y.shape[1] * np.log(2 * np.pi)
    return J


def e_step(Y, weights, means, covariances):
    return np.exp(scipy.special.log_softmax(joint(Y, weights, means, covariances), axis=1))


def m_step(Y, P):
    p = Y.shape[1]
    n = P.sum(0)
    mu = P.T.dot(Y) / n[:, None]
    R = np.array([(Y - c).T.dot((Y - c) * r[:, None]) / r.sum() for c, r in zip(mu, P.T)])
    R[:, range(p), range(p)] += 1e-6
    return n / len(Y), mu, R


def log_likelihood(Y, weights, means, covariances):
    return scipy.special.logsumexp(joint(Y, weights, means, covariances), axis=1).sum()


def run_em(Y, weights, means, covariances, num_iterations):
    # overwrites the three parameter arrays, so pass copies to keep the originals
    Y = Y.copy()
    out = []
    for _ in range(num_iterations):
        weights[:], means[:], covariances[:] = m_step(Y, e_step(Y, weights, means, covariances))
        out.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, out
