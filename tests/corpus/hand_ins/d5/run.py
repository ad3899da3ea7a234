from itertools import permutations

import matplotlib.pyplot as plt
import numpy as np

import em

T = (np.array([.4, .4, .2]), np.array([[2, 2], [-2, -2], [5.5, 2]]),
     np.array([[[1, .1], [.1, 1]], [[1, -.1], [-.1, 1]], [[1, .2], [.2, .5]]]))


def out(f):
    plt.savefig(f + ".png", dpi=66, bbox_inches="tight")
    plt.clf()


def sc(y, k, mu=()):
    h = plt.scatter(*y.T, c=k, s=6, cmap="brg")
    for m in mu:
        plt.plot(*m, "kD", mec="w", ms=8)
    plt.gca().set_aspect(1)
    return h


def go():
    plt.figure(figsize=(4.4, 2.9))
    rng = np.random.default_rng(0)
    x = rng.choice(3, 500, p=T[0])
    y = np.empty((500, 2))
    for m in range(3):
        y[x == m] = rng.multivariate_normal(T[1][m], T[2][m], (x == m).sum())
    np.savez("xy", x=x, y=y)
    plt.legend(*sc(y, x).legend_elements(), title="class")
    out("1")

    P = em.e_step(np.r_[y, [[1e4, 0]]], *T)
    print(abs(P.sum(1) - 1).max(), P[-1])
    t = em.m_step(y, np.eye(3)[x])
    print([[abs(a[m] - b).max() for a, b in zip(t, ((x == m).mean(), y[x == m].mean(0), np.cov(y[x == m].T, ddof=0)))]
           for m in range(3)])
    *t, ll = em.run_em(y, *T, 20)
    print(np.diff(ll).min(), [abs(a - b).max() for a, b in zip(t, T)])

    starts = [[0, 1, 2]] + [np.random.default_rng(s).choice(500, size=3, replace=False) for s in range(5)]
    cs = []
    for name, idx in zip(["first3", "s0", "s1", "s2", "s3", "s4"], starts):
        *t, ll = em.run_em(y, *em.init(y[idx]), 20)
        o = min(map(list, permutations(range(3))), key=lambda q: np.hypot(*(t[1][q] - T[1]).T).sum())
        t = [a[o] for a in t]
        k = em.e_step(y, *t).argmax(1)
        cs.append((name, -np.array(ll[1:])))
        print(name, x[idx], cs[-1][1][-2:], (k != x).sum(), [a.round(2).tolist() for a in t])
        sc(y, k, t[1])
        plt.title(name)
        out(name)
    for f, n in ("5", 1), ("8", 6):
        for name, c in cs[:n]:
            plt.plot(range(1, 21), c, label=name)
        plt.gca().set(xlabel="iter", ylabel="cost")
        plt.legend()
        out(f)

    val, par, tr = em.estimate_order(y, 9, y[:9], 20)
    print(val, -em.log_likelihood(y, *par[3]))
    it = 20 * np.arange(9)[:, None] + np.arange(21)
    plt.plot(it.ravel()[1:], tr.ravel()[1:], "k.-", ms=2)
    plt.plot(it[1:, 0], tr[1:, 0], "r^", label="merge")
    plt.gca().set(xlabel="iter", ylabel="MDL")
    plt.legend()
    out("11")
    b = min(val, key=val.get)
    plt.plot(*zip(*val.items()), "ko-")
    plt.plot(b, val[b], "ro", label=f"M^ = {b}")
    plt.gca().set(xlabel="M", ylabel="MDL")
    plt.legend()
    out("12")


if __name__ == "__main__":
    go()
