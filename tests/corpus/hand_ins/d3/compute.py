"""Run all experiments and pickle the results for figures.py."""
import argparse
import pickle
from itertools import permutations

import numpy as np
from scipy.stats import multivariate_normal

from mixture import e_step, estimate_order, log_likelihood, m_step, run_em

TRUTH = (np.array([0.4, 0.4, 0.2]),
         np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]]),
         np.array([[[1.0, 0.1], [0.1, 1.0]], [[1.0, -0.1], [-0.1, 1.0]], [[1.0, 0.2], [0.2, 0.5]]]))


def simulate(n, seed):
    """One-hot labels pick one of three candidate draws per sample."""
    rng = np.random.default_rng(seed)
    onehot = rng.multinomial(1, TRUTH[0], size=n)
    candidates = np.stack([rng.multivariate_normal(m, c, n) for m, c in zip(*TRUTH[1:])], axis=1)
    return (onehot[:, :, None] * candidates).sum(1), onehot.argmax(1)


def verify(y, x):
    """Print the four checks."""
    P = e_step(np.concatenate([y, [[250.0, 250.0]]]), *TRUTH)
    print("check 1", np.max(np.abs(1 - P.sum(1))), P[-1])
    w, mu, cov = m_step(y, np.identity(3)[x])
    for k in range(3):
        part = y[x == k]
        print("check 2", w[k] - len(part) / len(y), np.abs(mu[k] - part.mean(0)).max(),
              np.abs(cov[k] - np.cov(part, rowvar=False, bias=True)).max())
    mu, cov = y.mean(0), np.cov(y.T)
    print("check 3", log_likelihood(y, np.array([1.0]), mu[None], cov[None]),
          multivariate_normal(mu, cov).logpdf(y).sum())
    fit = run_em(y, *TRUTH, 20)
    print("check 4", np.diff(fit[3]).min(), [np.abs(f - t).max() for f, t in zip(fit, TRUTH)])


def main():
    """Command line entry."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--iters", type=int, default=20)
    parser.add_argument("--out", default="results.pkl")
    args = parser.parse_args()
    y, x = simulate(500, args.seed)
    verify(y, x)
    starts = {"Step 8": np.arange(3)}
    starts.update({f"s={s}": np.random.default_rng(s).choice(500, size=3, replace=False) for s in range(5)})
    runs = {}
    for name, idx in starts.items():
        *fit, record = run_em(y, np.repeat(1 / 3, 3), y[idx], np.stack([np.eye(2)] * 3), args.iters)
        perms = np.array(list(permutations(range(3))))
        perm = perms[np.linalg.norm(fit[1][perms] - TRUTH[1], axis=2).sum(1).argmin()]
        fit = [f[perm] for f in fit]
        hard = e_step(y, *fit).argmax(1)
        runs[name] = {"fit": fit, "cost": -np.array(record), "hard": hard}
        print(name, x[idx], np.round(runs[name]["cost"][-2:], 4), f"{np.mean(hard != x):.1%}", perm,
              [f.round(4).tolist() for f in (fit if name == "Step 8" else fit[:2])])
    by_order, path = estimate_order(y, 9, y[:9], args.iters)
    print({M: round(v[0], 3) for M, v in by_order.items()}, -log_likelihood(y, *by_order[3][1]))
    with open(args.out, "wb") as handle:
        pickle.dump({"y": y, "x": x, "runs": runs, "orders": by_order, "path": path}, handle)


if __name__ == "__main__":
    main()
