"""Lab 6, all in one file."""
import math
from itertools import permutations

import numpy as np
from matplotlib import pyplot as plt

W_STAR = np.array([0.4, 0.4, 0.2])
MU_STAR = np.array([(2, 2), (-2, -2), (5.5, 2)])
R_STAR = np.array([[(1, .1), (.1, 1)], [(1, -.1), (-.1, 1)], [(1, .2), (.2, .5)]])


def sample(count=500):
    gen = np.random.default_rng(0)
    xs = np.searchsorted(np.cumsum(W_STAR), gen.random(count))
    pools = [gen.multivariate_normal(m, r, count) for m, r in zip(MU_STAR, R_STAR)]
    return np.array([pools[c][n] for n, c in enumerate(xs)]), xs


def split_evidence(Y, weights, means, covariances):
    """Log joint (M, N) and log evidence (N,)."""
    joint = np.zeros((len(weights), len(Y)))
    for k in range(len(weights)):
        lam, vec = np.linalg.eigh(covariances[k])
        proj = (Y - means[k]) @ vec
        joint[k] = math.log(weights[k]) - 0.5 * (proj ** 2 / lam + np.log(math.tau * lam)).sum(1)
    peak = joint.max(0)
    return joint, peak + np.log(np.exp(joint - peak).sum(0))


def e_step(Y, weights, means, covariances):
    joint, evidence = split_evidence(Y, weights, means, covariances)
    return np.exp(joint - evidence).T


def m_step(Y, P):
    floor = 1e-6 * np.eye(Y.shape[1])
    return (P.mean(0),
            np.array([np.average(Y, 0, col) for col in P.T]),
            np.array([np.cov(Y.T, aweights=col, bias=True) + floor for col in P.T]))


def log_likelihood(Y, weights, means, covariances):
    return math.fsum(split_evidence(Y, weights, means, covariances)[1])


def run_em(Y, weights, means, covariances, num_iterations):
    states = [(weights, means, covariances)]
    for _ in range(num_iterations):
        states.append(m_step(Y, e_step(Y, *states[-1])))
    return states[-1] + ([log_likelihood(Y, *st) for st in states],)


def mdl(Y, weights, means, covariances):
    rows, p = Y.shape
    per_cluster = 1 + p + math.comb(p + 1, 2)
    return (len(weights) * per_cluster - 1) * math.log(rows * p) / 2 - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y, weights, means, covariances):
    comps = list(zip(weights, means, covariances))
    options = {}
    for u, (wu, mu, ru) in enumerate(comps):
        for v, (wv, mv, rv) in enumerate(comps[:u]):
            mid = (wu * mu + wv * mv) / (wu + wv)
            r = (wu * (ru + np.outer(mu - mid, mu - mid)) + wv * (rv + np.outer(mv - mid, mv - mid))) / (wu + wv)
            big, du, dv = np.linalg.det([r, ru, rv])
            options[len(Y) * (wu * math.log(big / du) + wv * math.log(big / dv)) / 2, v, u] = (wu + wv, mid, r)
    key = min(options)
    comps[key[1]] = options[key]
    del comps[key[2]]
    return tuple(map(np.array, zip(*comps)))


def cold(centres):
    k, p = np.shape(centres)
    return np.ones(k) / k, centres, np.ones((k, 1, 1)) * np.eye(p)


def estimate_order(Y, max_order, initial_means, num_iterations):
    state = cold(initial_means)
    best_mdl, models = [None] * max_order, [None] * max_order
    grid = np.zeros((max_order, num_iterations + 1))
    for slot in range(max_order - 1, -1, -1):
        grid[slot, 0] = mdl(Y, *state)
        for t in range(num_iterations):
            state = run_em(Y, *state, 1)[:3]
            grid[slot, t + 1] = mdl(Y, *state)
        best_mdl[slot], models[slot] = grid[slot, -1], state
        if slot:
            state = merge_closest(Y, *state)
    return best_mdl, models, grid


def dump(stem, xl="", yl=""):
    plt.gca().set(xlabel=xl, ylabel=yl)
    plt.savefig(f"fig_{stem}.png", dpi=70, bbox_inches="tight")
    plt.clf()


def dots(stem, Y, tags, centres=None):
    art = plt.scatter(*Y.T, c=tags, s=7, cmap="brg")
    plt.legend(*art.legend_elements(), loc="lower right")
    if centres is not None:
        plt.scatter(*centres.T, s=110, c="yellow", edgecolors="k", marker="D")
    plt.axis("scaled")
    dump(stem)


def go():
    plt.figure(figsize=(5, 3.2))
    Y, X = sample()
    np.savez("mix", Y=Y, X=X)
    dots("true", Y, X)
    star = (W_STAR, MU_STAR, R_STAR)
    print("A", abs(1 - e_step(Y, *star).sum(1)).max(), e_step(np.array([[-99., -99.]]), *star))
    w, m, r = m_step(Y, np.identity(3)[X])
    for c in range(3):
        z = Y[X == c] - Y[X == c].mean(0)
        print("B", w[c], len(z), abs(m[c] - Y[X == c].mean(0)).max(), abs(r[c] - z.T @ z / len(z)).max())
    by_hand = sum(-math.log(math.tau) - ((a - 1) ** 2 + b ** 2) / 2 for a, b in Y)
    print("C", log_likelihood(Y, *cold(np.array([[1., 0.]]))), by_hand)
    print("D", [abs(a - b).max() for a, b in zip(run_em(Y, *star, 20), star)])
    logs = {}
    for tag in ["first3", 0, 1, 2, 3, 4]:
        rows = range(3) if tag == "first3" else np.random.default_rng(tag).choice(500, size=3, replace=False)
        w, m, r, logs[tag] = run_em(Y, *cold(Y[rows]), 20)
        _, q = min((np.linalg.norm(m[list(q)] - MU_STAR, axis=1).sum(), list(q)) for q in permutations(range(3)))
        guess = e_step(Y, w[q], m[q], r[q]).argmax(1)
        print(tag, logs[tag][-2:], min(np.diff(logs[tag])), X[rows], (guess != X).mean(), m[q].round(1).tolist())
        if tag == "first3":
            print(w[q].round(3), m[q].round(3).tolist(), r[q].round(3).tolist())
        dots(tag, Y, guess, m)
    for stem, tags in (("one", ["first3"]), ("six", logs)):
        for tag in tags:
            plt.plot(range(1, 21), [-v for v in logs[tag][1:]], ".-", label=str(tag))
        plt.legend()
        dump(stem, "iteration", "-log likelihood")
    values, models, grid = estimate_order(Y, 9, Y[:9], 20)
    print(np.round(values, 1), log_likelihood(Y, *models[2]))
    plt.plot(np.add.outer(np.arange(0, 180, 20), np.arange(21)).ravel()[1:], grid[::-1].ravel()[1:], "g.-", ms=3)
    plt.plot(np.arange(20, 180, 20), grid[::-1, 0][1:], "k^", label="merged")
    plt.legend()
    dump("walk", "EM iterations so far", "MDL")
    plt.plot(range(1, 10), values, "go-")
    plt.plot(1 + np.argmin(values), min(values), "r*", ms=15, label=f"M hat = {1 + np.argmin(values)}")
    plt.legend()
    dump("pick", "M", "MDL")


if __name__ == "__main__":
    go()
