"""EM lab: algorithm on top, experiments at the bottom."""
from itertools import permutations

import numpy as np
from matplotlib import pyplot as plt
from numpy.linalg import det, eigh

PRIORS = np.array([.4, .4, .2])
CENTERS = np.array([[2., 2.], [-2., -2.], [5.5, 2.]])
SIGMAS = np.array([[[1., .1], [.1, 1.]], [[1., -.1], [-.1, 1.]], [[1., .2], [.2, .5]]])


def sample():
    """Inverse-CDF label, then a coloured normal, one point at a time."""
    gen = np.random.default_rng(0)
    pts, cls = [], []
    for _ in range(500):
        c = int(np.searchsorted(np.cumsum(PRIORS), gen.random()))
        pts.append(CENTERS[c] + np.linalg.cholesky(SIGMAS[c]) @ gen.normal(size=2))
        cls.append(c)
    np.savetxt("points.csv", np.c_[pts, cls], delimiter=",")
    return np.array(pts), np.array(cls)


def log_terms(Y, weights, means, covariances):
    """Per-component log terms (M x N) and their log-sum-exp (N)."""
    rows = []
    for c in range(len(weights)):
        lam, V = eigh(covariances[c])
        rows.append(np.log(weights[c]) - .5 * (((Y - means[c]) @ V) ** 2 / lam + np.log(2 * np.pi * lam)).sum(1))
    rows = np.array(rows)
    peak = rows.max(0)
    return rows, peak + np.log(np.exp(rows - peak).sum(0))


def e_step(Y, weights, means, covariances):
    """Membership probabilities."""
    rows, total = log_terms(Y, weights, means, covariances)
    return np.exp(rows - total).T


def m_step(Y, P):
    """Re-estimate from expected statistics."""
    n_bar, b_bar = P.sum(0), np.tensordot(P, Y, (0, 0))
    s_bar = np.tensordot(P, Y[:, :, None] * Y[:, None, :], (0, 0))
    ridge = np.diag([1e-6] * Y.shape[1])
    sig = [s / n - np.outer(b, b) / n ** 2 + ridge for n, b, s in zip(n_bar, b_bar, s_bar)]
    return n_bar / n_bar.sum(), (b_bar.T / n_bar).T, np.array(sig)


def log_likelihood(Y, weights, means, covariances):
    """Sum of log mixture densities."""
    return float(log_terms(Y, weights, means, covariances)[1].sum())


def run_em(Y, weights, means, covariances, num_iterations):
    """Fixed number of EM passes."""
    state = weights, means, covariances
    track = [log_likelihood(Y, *state)]
    for _ in range(num_iterations):
        state = m_step(Y, e_step(Y, *state))
        track += [log_likelihood(Y, *state)]
    return state + (track,)


def mdl(Y, weights, means, covariances):
    """Penalised cost."""
    n, p = Y.shape
    size = len(weights) * (1 + p + (p + 1) * p / 2) - 1
    return float(.5 * size * np.log(n) - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    """Drop the order by one."""
    def fuse(u, v):
        a, b = weights[u], weights[v]
        mid = (a * means[u] + b * means[v]) / (a + b)
        eu, ev = (means[u] - mid)[:, None], (means[v] - mid)[:, None]
        sig = (a * (covariances[u] + eu @ eu.T) + b * (covariances[v] + ev @ ev.T)) / (a + b)
        loss = a * np.log(det(sig) / det(covariances[u])) + b * np.log(det(sig) / det(covariances[v]))
        return len(Y) * loss / 2, a + b, mid, sig

    u, v = min(((u, v) for v in range(len(weights)) for u in range(v)), key=lambda uv: fuse(*uv)[0])
    w, c, s = np.delete(weights, v), np.delete(means, v, 0), np.delete(covariances, v, 0)
    w[u], c[u], s[u] = fuse(u, v)[1:]
    return w, c, s


def flat_start(centers):
    """Uniform priors, unit covariances."""
    k, p = centers.shape
    return np.ones(k) / k, centers, np.repeat(np.eye(p)[None], k, 0)


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Fit, score, merge, repeat."""
    state = flat_start(initial_means)
    value, model, log = {}, {}, []
    for stage in range(max_order):
        k = max_order - stage
        for it in range(num_iterations):
            state = run_em(Y, *state, 1)[:3]
            log.append((stage * num_iterations + it + 1, mdl(Y, *state), "em"))
        value[k], model[k] = mdl(Y, *state), state
        if k >= 2:
            state = merge_closest(Y, *state)
            log.append(((stage + 1) * num_iterations, mdl(Y, *state), "merge"))
    return value, model, log


def paint(ax, Y, cls, centers, title):
    for c, colour in enumerate(("teal", "orange", "purple")):
        ax.scatter(Y[cls == c, 0], Y[cls == c, 1], 6, colour, label=str(c))
    if len(centers):
        ax.scatter(centers[:, 0], centers[:, 1], 70, "red", marker="D", edgecolors="k")
    ax.set_aspect(1)
    ax.set_title(title)


def dump(stem, xlabel=None, ylabel=None):
    plt.gca().set(xlabel=xlabel, ylabel=ylabel)
    plt.savefig(stem, dpi=65, bbox_inches="tight")
    plt.figure(figsize=(5.4, 3.6))


if __name__ == "__main__":
    pts, cls = sample()
    plt.figure(figsize=(5.4, 3.6))
    paint(plt.gca(), pts, cls, [], "true classes")
    plt.legend()
    dump("true")

    post = e_step(np.vstack((pts, (-900, -900))), PRIORS, CENTERS, SIGMAS)
    print("rowsum", abs(1 - post.sum(1)).max(), post[-1])
    got = m_step(pts, np.eye(3)[cls])
    for c in range(3):
        own = pts[cls == c]
        print("labelled", got[0][c] - np.mean(cls == c), abs(got[1][c] - own.mean(0)).max(), abs(got[2][c] - np.cov(own.T, bias=1)).max())
    print("one gaussian", log_likelihood(pts, *flat_start(CENTERS[1:2])), -500 * np.log(2 * np.pi) - ((pts + 2) ** 2).sum() / 2)
    got = run_em(pts, PRIORS, CENTERS, SIGMAS, 20)
    print("monotone", np.diff(got[3]).min(), abs(got[0] - PRIORS).max(), abs(got[1] - CENTERS).max(), abs(got[2] - SIGMAS).max())

    first = run_em(pts, *flat_start(pts[:3]), 20)
    print("cost", -np.array(first[3][-3:]))
    plt.plot(np.arange(20) + 1, -np.array(first[3])[1:], "x-", c="teal")
    dump("curve", "iteration", "negative log likelihood")
    pairing = list(sorted(permutations((0, 1, 2)), key=lambda q: np.sqrt(((first[1][list(q)] - CENTERS) ** 2).sum(1)).sum())[0])
    print(pairing, [a[pairing].round(3).tolist() for a in first[:3]])
    called = e_step(pts, *first[:3])[:, pairing].argmax(1)
    print("mislabelled", (called != cls).mean())
    paint(plt.gca(), pts, called, first[1], "EM labels")
    dump("called")

    seeds = [np.random.default_rng(s).choice(500, size=3, replace=False) for s in range(5)]
    tries = [run_em(pts, *flat_start(pts[i]), 20) for i in seeds]
    for text, r in zip(["step 8"] + [f"run {s}" for s in range(5)], [first] + tries):
        plt.plot(np.arange(20) + 1, -np.array(r[3])[1:], label=text)
        print(text, -r[3][-1], r[1].round(1).tolist())
    print("start classes", [cls[i].tolist() for i in seeds])
    plt.legend(ncol=2)
    dump("curves", "iteration", "negative log likelihood")
    plt.figure(figsize=(10, 5.5))
    for s, r in enumerate(tries):
        paint(plt.subplot(2, 3, s + 1), pts, e_step(pts, *r[:3]).argmax(1), r[1], f"run {s}")
    dump("tries")

    value, model, log = estimate_order(pts, 9, pts[:9], 20)
    print({k: round(v, 1) for k, v in value.items()}, -log_likelihood(pts, *model[3]))
    plt.plot([e[0] for e in log], [e[1] for e in log], c="teal")
    plt.plot(*zip(*[e[:2] for e in log if e[2] == "merge"]), "r+", ms=10, label="merge")
    plt.legend()
    dump("search", "EM iterations so far", "MDL")
    pick = min(value, key=value.get)
    plt.plot(*zip(*value.items()), "x-", c="teal")
    plt.plot(pick, value[pick], "rD", label=f"M hat = {pick}")
    plt.legend()
    dump("pick", "M", "MDL")
