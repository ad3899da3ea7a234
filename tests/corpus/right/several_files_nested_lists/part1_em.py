"""Fixed-order EM. Results are ordinary lists so that they can be dumped as JSON."""
import numpy as np

from gaussians import floats, joint_and_marginal


def e_step(Y, weights, means, covariances):
    joint, marginal = joint_and_marginal(Y, weights, means, covariances)
    return np.exp(joint - marginal).tolist()


def m_step(Y, P):
    Y, P = floats(Y, P)
    N, p = Y.shape
    n_bar = P.sum(axis=0)
    b_bar = P.T.dot(Y)
    s_bar = np.tensordot(P, Y[:, :, None] * Y[:, None, :], axes=(0, 0))
    covariances = [(S / n - np.outer(b, b) / n**2 + 1e-6 * np.eye(p)).tolist() for n, b, S in zip(n_bar, b_bar, s_bar)]
    return (n_bar / N).tolist(), (b_bar / n_bar[:, None]).tolist(), covariances


def log_likelihood(Y, weights, means, covariances):
    return joint_and_marginal(Y, weights, means, covariances)[1].sum().item()


def run_em(Y, weights, means, covariances, num_iterations):
    theta = [weights, means, covariances]
    seen = [log_likelihood(Y, *theta)]
    for _ in range(num_iterations):
        theta = list(m_step(Y, e_step(Y, *theta)))
        seen.append(log_likelihood(Y, *theta))
    return theta + [seen]
