"""Usage: python run_lab6.py DATA.npz [--max-order 9] [--iterations 20]"""
import argparse
import logging
from types import SimpleNamespace

import numpy as np
from scipy import linalg, special

logger = logging.getLogger("lab6")


def _joint(Y, weights, means, covariances):
    columns = []
    for weight, mean, covariance in zip(weights, means, covariances):
        upper = linalg.cholesky(covariance)
        z = linalg.solve_triangular(upper, (Y - mean).T, trans="T")
        log_norm = np.log(upper.diagonal()).sum() + mean.size / 2 * np.log(2 * np.pi)
        columns.append(np.log(weight) - log_norm - np.square(z).sum(axis=0) / 2)
    return np.stack(columns, axis=-1)


def e_step(Y, weights, means, covariances, *, return_log=False):
    log_posterior = special.log_softmax(_joint(Y, weights, means, covariances), axis=-1)
    return log_posterior if return_log else np.exp(log_posterior)


def m_step(Y, P, *, ridge=1e-6):
    support = P.sum(axis=0)
    normalised = P / support
    means = normalised.T @ Y
    offsets = Y[:, None, :] - means
    covariances = np.einsum("nk,nka,nkb->kab", normalised, offsets, offsets)
    return support / len(Y), means, covariances + ridge * np.eye(Y.shape[1])


def log_likelihood(Y, weights, means, covariances, *, per_sample=False):
    values = special.logsumexp(_joint(Y, weights, means, covariances), axis=-1)
    return values if per_sample else float(values.sum())


def run_em(Y, weights, means, covariances, num_iterations, *, include_initial=False):
    history = [log_likelihood(Y, weights, means, covariances)] if include_initial else []
    for iteration in range(num_iterations):
        posterior = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, posterior)
        history.append(log_likelihood(Y, weights, means, covariances))
        logger.debug("iteration %d: %.5f", iteration + 1, history[-1])
    return weights, means, covariances, history


def count_parameters(order, dimension):
    return order * (1 + dimension + special.comb(dimension + 1, 2, exact=True)) - 1


def mdl(Y, weights, means, covariances):
    penalty = count_parameters(*means.shape) / 2 * np.log(Y.size)
    return float(penalty - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances, *, return_info=False):
    options = []
    for pair in map(list, zip(*np.tril_indices(len(weights), -1))):
        mix = weights[pair] / weights[pair].sum()
        mean = mix @ means[pair]
        offsets = means[pair] - mean
        cov = np.einsum("k,kab->ab", mix, covariances[pair] + offsets[:, :, None] * offsets[:, None, :])
        growth = np.log(linalg.det(cov) / np.linalg.det(covariances[pair]))
        options.append(SimpleNamespace(pair=pair, mean=mean, cov=cov, distance=len(Y) / 2 * weights[pair] @ growth))
    best = min(options, key=lambda option: option.distance)
    untouched = ~np.isin(np.arange(len(weights)), best.pair)
    merged = (np.hstack([weights[untouched], weights[best.pair].sum()]),
              np.vstack([means[untouched], best.mean]),
              np.vstack([covariances[untouched], best.cov[None]]))
    return (*merged, best) if return_info else merged


def estimate_order(Y, max_order, initial_means, num_iterations, *, initial_variance=1.0):
    weights, means = np.ones(max_order) / max_order, np.array(initial_means)
    covariances = initial_variance * np.array([np.eye(Y.shape[1])] * max_order)
    levels, merges = [], []
    for order in range(max_order, 0, -1):
        weights, means, covariances, history = run_em(Y, weights, means, covariances, num_iterations)
        penalty = count_parameters(order, Y.shape[1]) / 2 * np.log(Y.size)
        costs = -np.array(history)
        levels.append(SimpleNamespace(order=order, weights=weights, means=means, covariances=covariances,
                                      cost=costs[-1], penalty=penalty, mdl=mdl(Y, weights, means, covariances),
                                      cost_trace=costs, mdl_trace=costs + penalty))
        if order > 1:
            weights, means, covariances, info = merge_closest(Y, weights, means, covariances, return_info=True)
            info.mdl = mdl(Y, weights, means, covariances)
            merges.append(info)
    return SimpleNamespace(best=min(levels, key=lambda level: level.mdl), levels=levels, merges=merges)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--max-order", type=int, default=9)
    parser.add_argument("--iterations", type=int, default=20)
    args = parser.parse_args()
    y = np.load(args.data)["y"]
    for level in estimate_order(y, args.max_order, y[:args.max_order], args.iterations).levels:
        print(f"{level.order:3d} {level.mdl:10.2f}")


if __name__ == "__main__":
    main()
