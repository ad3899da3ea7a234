# lab 6 - everything in one script, runs top to bottom
import numpy as np
import matplotlib.pyplot as plt
from itertools import permutations

# ---- step 4
pi_t = np.array([.4, .4, .2])
mu_t = np.array([[2, 2], [-2, -2], [5.5, 2]])
R_t = np.array([[[1, .1], [.1, 1]], [[1, -.1], [-.1, 1]], [[1, .2], [.2, .5]]])
rng = np.random.default_rng(0)
x = rng.choice(3, 500, p=pi_t)
noise = rng.standard_normal((500, 2))
y = np.array([mu_t[x[n]] + np.linalg.cholesky(R_t[x[n]]) @ noise[n] for n in range(500)])
np.save("y.npy", y)
np.save("x.npy", x)


# ---- step 6/7
def logtable(Y, weights, means, covariances):
    T = np.zeros((Y.shape[0], len(weights)))
    for m in range(len(weights)):
        D = Y - means[m]
        q = ((D @ np.linalg.inv(covariances[m])) * D).sum(1)
        T[:, m] = np.log(weights[m]) - q/2 - np.log(np.linalg.det(2*np.pi*covariances[m]))/2
    return T


def e_step(Y, weights, means, covariances):
    T = logtable(Y, weights, means, covariances)
    return np.exp(T - np.logaddexp.reduce(T, axis=1)[:, None])


def m_step(Y, P):
    N, p = Y.shape
    M = P.shape[1]
    weights, means, covariances = np.zeros(M), np.zeros((M, p)), np.zeros((M, p, p))
    for m in range(M):
        Nb = P[:, m].sum()
        bb = P[:, m] @ Y
        Sb = Y.T @ (P[:, m][:, None]*Y)
        weights[m] = Nb/N
        means[m] = bb/Nb
        covariances[m] = Sb/Nb - np.outer(bb, bb)/Nb**2 + 1e-6*np.eye(p)
    return weights, means, covariances


def log_likelihood(Y, weights, means, covariances):
    return float(np.logaddexp.reduce(logtable(Y, weights, means, covariances), axis=1).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    LL = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        LL += [log_likelihood(Y, weights, means, covariances)]
    return weights, means, covariances, LL


# ---- part 2 functions
def mdl(Y, weights, means, covariances):
    M, p = means.shape
    nparam = M*(1 + p + (p+1)*p/2) - 1
    return float(-log_likelihood(Y, weights, means, covariances) + .5*nparam*np.log(Y.size))


def merge_closest(Y, weights, means, covariances):
    N = Y.shape[0]
    dmin = np.inf
    for a in range(len(weights)):
        for b in range(a):
            wa, wb = weights[a], weights[b]
            mu = (wa*means[a] + wb*means[b])/(wa + wb)
            da, db = means[a] - mu, means[b] - mu
            R = (wa*(covariances[a] + np.outer(da, da)) + wb*(covariances[b] + np.outer(db, db)))/(wa + wb)
            d = N*wa/2*np.log(np.linalg.det(R)/np.linalg.det(covariances[a]))
            d += N*wb/2*np.log(np.linalg.det(R)/np.linalg.det(covariances[b]))
            if d < dmin:
                dmin = d
                keep = [k for k in range(len(weights)) if k != a and k != b]
                result = (np.array([wa + wb] + list(weights[keep])), np.array([mu] + list(means[keep])),
                          np.array([R] + list(covariances[keep])))
    return result


def estimate_order(Y, max_order, initial_means, num_iterations):
    th = (np.ones(max_order)/max_order, initial_means, np.array([np.eye(Y.shape[1]) for _ in range(max_order)]))
    vals, thetas, its, running = [], [], [], []
    t = 0
    for M in range(max_order, 0, -1):
        for _ in range(num_iterations):
            th = run_em(Y, *th, 1)[:3]
            t += 1
            its.append(t)
            running.append(mdl(Y, *th))
        vals.insert(0, mdl(Y, *th))
        thetas.insert(0, th)
        if M != 1:
            th = merge_closest(Y, *th)
            its.append(t)
            running.append(mdl(Y, *th))
    return vals, thetas, np.array([its, running]).T


def dots(lab, mu=None):
    for m in range(3):
        plt.scatter(y[lab == m, 0], y[lab == m, 1], s=10, c="rgb"[m], label="class %d" % m)
    if mu is not None:
        plt.scatter(mu[:, 0], mu[:, 1], s=110, c="yellow", edgecolors="k")
    plt.axis("equal")


plt.rcParams["savefig.dpi"] = 62
plt.figure()
dots(x)
plt.legend()
plt.title("training data")
plt.savefig("fig1.png")

# ---- tests
print(np.abs(e_step(y, pi_t, mu_t, R_t).sum(1) - 1).max(), e_step(np.array([[-100., -100.]]), pi_t, mu_t, R_t))
w, mu, R = m_step(y, np.eye(3)[x])
print(w, np.bincount(x)/500)
print(np.abs(mu - [y[x == m].mean(0) for m in range(3)]).max(),
      np.abs(R - [np.cov(y[x == m].T, bias=1) for m in range(3)]).max())
C, c = np.cov(y.T), y.mean(0)
print(log_likelihood(y, [1.], [c], [C]),
      sum(np.log(np.exp(-.5*(v - c) @ np.linalg.inv(C) @ (v - c))/(2*np.pi*np.linalg.det(C)**.5)) for v in y))
w, mu, R, LL = run_em(y, pi_t, mu_t, R_t, 20)
print(np.diff(LL).min(), np.abs(w - pi_t).max(), np.abs(mu - mu_t).max(), np.abs(R - R_t).max())

# ---- step 8
w0, R0 = np.ones(3)/3, np.array([np.eye(2)]*3)
w, mu, R, LL8 = run_em(y, w0, y[:3], R0, 20)
print(np.round(LL8, 3))
plt.figure(figsize=(6.4, 3.6))
plt.plot(range(1, 21), [-v for v in LL8[1:]], "x-")
plt.xlabel("iter")
plt.ylabel("-log p(y)")
plt.savefig("fig2.png", bbox_inches="tight")
_, order = min((np.linalg.norm(mu[list(o)] - mu_t, axis=1).sum(), list(o)) for o in permutations(range(3)))
print(order, w[order].round(3), mu[order].round(3), R[order].round(3))
xhat = e_step(y, w, mu, R)[:, order].argmax(1)
print("error %.1f%%" % (100*np.mean(xhat != x)))
plt.figure()
dots(xhat, mu)
plt.title("hard labels")
plt.savefig("fig3.png")

# ---- step 9
allLL = []
plt.figure(figsize=(11, 6))
for s in range(5):
    idx = np.random.default_rng(s).choice(500, size=3, replace=False)
    w, mu, R, LL = run_em(y, w0, y[idx], R0, 20)
    allLL.append(LL)
    print(s, x[idx], LL[-1], mu.round(1).tolist())
    plt.subplot(2, 3, s + 1)
    dots(e_step(y, w, mu, R).argmax(1), mu)
    plt.title("s=%d  final cost=%.1f" % (s, -LL[-1]))
plt.savefig("fig5.png", bbox_inches="tight")
plt.figure()
for name, LL in zip(["step 8", "s=0", "s=1", "s=2", "s=3", "s=4"], [LL8] + allLL):
    plt.plot(range(1, 21), [-v for v in LL[1:]], label=name)
plt.legend()
plt.xlabel("iter")
plt.ylabel("-log p(y)")
plt.savefig("fig4.png")

# ---- order estimation
vals, thetas, tr = estimate_order(y, 9, y[:9], 20)
Mhat = np.argmin(vals) + 1
print(np.round(vals, 1), Mhat, log_likelihood(y, *thetas[2]))
plt.figure(figsize=(8, 4))
plt.plot(tr[:, 0], tr[:, 1], ".-")
after = np.where(np.diff(tr[:, 0]) == 0)[0] + 1
plt.plot(tr[after, 0], tr[after, 1], "ms", label="just merged")
plt.legend()
plt.xlabel("iterations so far")
plt.ylabel("MDL")
plt.savefig("fig6.png")
plt.figure(figsize=(6.4, 4))
plt.plot(range(1, 10), vals, "o--")
plt.text(Mhat - .3, min(vals) + 35, "Mhat=%d" % Mhat)
plt.xlabel("M")
plt.ylabel("MDL")
plt.savefig("fig7.png")
