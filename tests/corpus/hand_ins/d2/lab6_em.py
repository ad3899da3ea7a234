# Lab 6, everything in one place. Figures go to ./pics
import itertools
import math
import os

import matplotlib.pyplot as plt
import numpy as np

true_w = np.array([.4, .4, .2])
true_mu = np.array([[2, 2], [-2, -2], [5.5, 2]])
true_R = np.array([[[1, .1], [.1, 1]], [[1, -.1], [-.1, 1]], [[1, .2], [.2, .5]]])


def sample_stream(rng):
    """Endless (label, point) pairs: invert the cdf, then colour white noise."""
    edges = np.cumsum(true_w)[:-1]
    roots = np.linalg.cholesky(true_R)
    while True:
        k = int(np.searchsorted(edges, rng.uniform(), side="right"))
        yield k, true_mu[k] + roots[k] @ rng.standard_normal(2)


def get_data():
    if not os.path.exists("points.csv"):
        pairs = itertools.islice(sample_stream(np.random.default_rng(0)), 500)
        np.savetxt("points.csv", [[*v, k] for k, v in pairs], delimiter=",")
    table = np.loadtxt("points.csv", delimiter=",")
    return table[:, :2], table[:, 2].astype(int)


def scores(Y, weights, means, covariances):
    cols = []
    for w, mu, R in zip(weights, means, covariances):
        C = np.linalg.cholesky(R)
        z = np.linalg.solve(C, (Y - mu).T)
        cols.append(math.log(w) - np.log(np.diag(C)).sum()
                    - (z ** 2).sum(0) / 2 - len(mu) * math.log(2 * math.pi) / 2)
    return np.column_stack(cols)


def e_step(Y, weights, means, covariances):
    """Responsibilities."""
    a = scores(Y, weights, means, covariances)
    a = np.exp(a - a.max(1, keepdims=True))
    return a / a.sum(1, keepdims=True)


def m_step(Y, P):
    """Refit from responsibilities."""
    ws, mus, Rs = [], [], []
    for r in P.T:
        n, b, S = r.sum(), r @ Y, (Y.T * r) @ Y
        ws.append(n / len(Y))
        mus.append(b / n)
        Rs.append(S / n - np.outer(b, b) / n ** 2 + 1e-6 * np.identity(Y.shape[1]))
    return np.array(ws), np.array(mus), np.array(Rs)


def log_likelihood(Y, weights, means, covariances):
    """Equation 3."""
    a = scores(Y, weights, means, covariances)
    top = a.max(1)
    return float(np.sum(top + np.log(np.exp(a - top[:, None]).sum(1))))


def run_em(Y, weights, means, covariances, num_iterations):
    """EM loop."""
    lls = [log_likelihood(Y, weights, means, covariances)]
    while len(lls) <= num_iterations:
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        lls.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, lls


def mdl(Y, weights, means, covariances):
    """Equations 12, 13."""
    M, p = means.shape
    free = M * (p + 1) * (p + 2) // 2 - 1
    return free * math.log(Y.size) / 2 - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y, weights, means, covariances):
    """Equations 14-16; the pooled component goes last."""
    def pool(i, j):
        w = weights[i] + weights[j]
        a, b = weights[i] / w, weights[j] / w
        gap = means[i] - means[j]
        return (w, a * means[i] + b * means[j],
                a * covariances[i] + b * covariances[j] + a * b * np.outer(gap, gap))

    def dist(ij):
        det = np.linalg.det(pool(*ij)[2])
        return sum(len(Y) * weights[k] / 2 * math.log(det / np.linalg.det(covariances[k])) for k in ij)

    ij = min(itertools.combinations(range(len(weights)), 2), key=dist)
    rest = [k for k in range(len(weights)) if k not in ij]
    w, mu, R = pool(*ij)
    return np.append(weights[rest], w), np.vstack([means[rest], mu]), np.concatenate([covariances[rest], [R]])


def estimate_order(Y, max_order, initial_means, num_iterations):
    """Merge-down search."""
    model = np.ones(max_order) / max_order, initial_means, np.array([np.identity(Y.shape[1])] * max_order)
    value, params, curves = {}, {}, {}
    for M in reversed(range(1, max_order + 1)):
        out = run_em(Y, *model, num_iterations)
        params[M] = out[:3]
        value[M] = mdl(Y, *params[M])
        curves[M] = value[M] + out[3][-1] - np.array(out[3])
        if M != 1:
            model = merge_closest(Y, *params[M])
    return value, params, curves


def fit3(Y, centres):
    return run_em(Y, np.ones(3) / 3, centres, np.array([np.identity(2)] * 3), 20)


def dots(Y, labels, centres=None):
    for k, colour in enumerate(["teal", "orchid", "goldenrod"]):
        plt.scatter(*Y[labels == k].T, s=7, c=colour, label=str(k))
    if centres is not None:
        plt.scatter(*centres.T, c="k", marker="*", s=130, label="means")
    plt.axis("equal")


def done(name, xlabel, ylabel, size=(6, 3.8)):
    plt.gcf().set_size_inches(size)
    plt.xlabel(xlabel)
    plt.ylabel(ylabel)
    plt.tight_layout()
    plt.savefig(os.path.join("pics", name + ".png"), dpi=68)
    plt.close()


def main():
    os.makedirs("pics", exist_ok=True)
    Y, x = get_data()
    print(np.bincount(x), x[:3])
    dots(Y, x)
    plt.legend(title="true class")
    done("raw", "first coordinate", "second coordinate")

    P = e_step(np.r_[Y, [[-400, 700]]], true_w, true_mu, true_R)
    print("rows", np.abs(P.sum(1) - 1).max(), P[-1])
    got = m_step(Y, (x[:, None] == np.arange(3)) * 1.0)
    groups = [Y[x == k] for k in range(3)]
    want = ([len(g) / 500 for g in groups], [g.mean(0) for g in groups], [np.cov(g.T, ddof=0) for g in groups])
    print("one-hot", [np.abs(a - b).max() for a, b in zip(got, want)])
    print("single", log_likelihood(Y, np.ones(1), np.zeros((1, 2)), 4 * np.identity(2)[None]),
          -500 * math.log(8 * math.pi) - (Y ** 2).sum() / 8)
    out = run_em(Y, true_w, true_mu, true_R, 20)
    print("truth", min(np.diff(out[3])), [np.abs(a - b).max() for a, b in zip(out, (true_w, true_mu, true_R))])

    w, mu, R, lls = fit3(Y, Y[:3])
    print(np.round(lls, 3))
    plt.plot(np.arange(1, 21), np.negative(lls[1:]), "s-", c="teal")
    done("descent", "EM iteration", "negative log likelihood")
    o = list(min(itertools.permutations(range(3)),
                 key=lambda q: sum(math.dist(mu[k], t) for k, t in zip(q, true_mu))))
    print(o, w[o].round(2), mu[o].round(2).tolist(), R[o].round(2).tolist())
    guess = e_step(Y, w[o], mu[o], R[o]).argmax(1)
    print("wrong", (guess != x).sum())
    dots(Y, guess, mu)
    plt.legend(title="hard label")
    done("guess", "first coordinate", "second coordinate")

    runs = {"first three": lls}
    for s in range(5):
        idx = np.random.default_rng(s).choice(500, size=3, replace=False)
        w, mu, R, runs[f"seed {s}"] = fit3(Y, Y[idx])
        print(s, x[idx], round(-runs[f"seed {s}"][-1], 1), w.round(2), mu.round(1).tolist())
        dots(Y, e_step(Y, w, mu, R).argmax(1), mu)
        done(f"seed{s}", "", "", (3.3, 2.5))
    for name, curve in runs.items():
        plt.plot(np.arange(1, 21), np.negative(curve[1:]), label=name)
    plt.legend()
    done("six", "EM iteration", "negative log likelihood")

    value, params, curves = estimate_order(Y, 9, Y[:9], 20)
    print({M: round(v, 1) for M, v in value.items()}, -log_likelihood(Y, *params[3]), params[3][1], curves[3][0])
    t = np.concatenate([20 * (9 - M) + np.arange(21) for M in curves])
    plt.plot(t[1:], np.concatenate(list(curves.values()))[1:], ".-", c="teal", ms=3)
    for M in range(8, 0, -1):
        plt.axvline(20 * (9 - M), ls=":", c="grey")
        plt.plot(20 * (9 - M), curves[M][0], "o", mfc="none", c="crimson")
    done("search", "EM iterations so far", "MDL")
    M_hat = min(value, key=value.get)
    plt.plot(value.keys(), value.values(), "s-", c="teal")
    plt.plot(M_hat, value[M_hat], "*", c="crimson", ms=18, label=f"minimum, M = {M_hat}")
    plt.legend()
    done("vsM", "number of components", "MDL")


if __name__ == "__main__":
    main()
