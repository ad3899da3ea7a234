import itertools

import matplotlib.pyplot as plt
import numpy as np

from emfuncs import e_step, estimate_order, log_likelihood, m_step, run_em

# ---- step 4
pi = np.array([0.4, 0.4, 0.2])
mus = np.array([[2, 2], [-2, -2], [5.5, 2]])
Rs = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])
rng = np.random.default_rng(0)
x = np.zeros(500, dtype=int)
y = np.zeros((500, 2))
for n in range(500):
    x[n] = rng.choice(3, p=pi)
    y[n] = rng.multivariate_normal(mus[x[n]], Rs[x[n]])
np.save("y.npy", y)
np.save("x.npy", x)


def show(labels, centers, title, filename):
    plt.figure(figsize=(4.8, 3.6))
    for c in range(3):
        plt.plot(y[labels == c, 0], y[labels == c, 1], "rgb"[c] + ".", label="cluster " + str(c))
    if centers is not None:
        plt.plot(centers[:, 0], centers[:, 1], "o", color="yellow", markeredgecolor="k", markersize=10)
    plt.axis("equal")
    plt.legend()
    plt.title(title)
    plt.savefig(filename, dpi=62)
    plt.close()


def save(xlabel, ylabel, filename):
    plt.xlabel(xlabel)
    plt.ylabel(ylabel)
    plt.grid()
    plt.savefig(filename, dpi=62)
    plt.close()


show(x, None, "Generated data", "d1.png")

# ---- step 7
P = e_step(np.vstack((y, [100, 100])), pi, mus, Rs)
print("row sum error", np.max(np.abs(np.sum(P, axis=1) - 1)), "far point", P[500])
H = np.zeros((500, 3))
H[np.arange(500), x] = 1
w, mu, R = m_step(y, H)
for m in range(3):
    print(w[m], np.mean(x == m), np.max(np.abs(mu[m] - np.mean(y[x == m], axis=0))),
          np.max(np.abs(R[m] - np.cov(y[x == m].T, bias=True))))
print("M=1", log_likelihood(y, np.array([1.0]), np.zeros((1, 2)), np.array([np.eye(2)])),
      np.sum(-0.5 * y ** 2 - 0.5 * np.log(2 * np.pi)))
w, mu, R, ll = run_em(y, pi, mus, Rs, 20)
print("min step", np.min(np.diff(ll)), np.max(np.abs(w - pi)), np.max(np.abs(mu - mus)), np.max(np.abs(R - Rs)))

# ---- step 8
w0 = np.ones(3) / 3
R0 = np.array([np.eye(2), np.eye(2), np.eye(2)])
w, mu, R, ll = run_em(y, w0, y[0:3], R0, 20)
costs = [-np.array(ll[1:])]
print(np.round(costs[0], 3))
plt.plot(range(1, 21), costs[0], "b.-")
save("iteration", "cost", "d5.png")
best, best_dist = None, np.inf
for perm in itertools.permutations([0, 1, 2]):
    dist = sum(np.linalg.norm(mu[perm[m]] - mus[m]) for m in range(3))
    if dist < best_dist:
        best, best_dist = list(perm), dist
w, mu, R = w[best], mu[best], R[best]
print(best, np.round(w, 3), np.round(mu, 3).tolist(), np.round(R, 3).tolist())
xhat = np.argmax(e_step(y, w, mu, R), axis=1)
print("error rate", np.mean(xhat != x))
show(xhat, mu, "Hard labels after 20 iterations", "d7.png")

# ---- step 9
for s in range(5):
    idx = np.random.default_rng(s).choice(500, size=3, replace=False)
    w, mu, R, ll = run_em(y, w0, y[idx], R0, 20)
    costs.append(-np.array(ll[1:]))
    print(s, x[idx], round(-ll[-1], 2), np.round(w, 2), np.round(mu, 1).tolist())
    show(np.argmax(e_step(y, w, mu, R), axis=1), mu, "seed %d, final cost = %.2f" % (s, -ll[-1]), "d9_%d.png" % s)
for curve in costs:
    plt.plot(range(1, 21), curve)
plt.legend(["step 8", "seed 0", "seed 1", "seed 2", "seed 3", "seed 4"])
save("iteration", "cost", "d8.png")

# ---- step 11
mdl_values, parameters, history = estimate_order(y, 9, y[0:9], 20)
print(mdl_values, "cost for M=3", -log_likelihood(y, *parameters[3]))
plt.plot(history[:, 0], history[:, 1], "b.-")
plt.plot(history[20::21, 0], history[20::21, 1], "ro", label="after merge")
plt.legend()
save("total EM iterations", "MDL", "d11.png")
Mhat = min(mdl_values, key=mdl_values.get)
plt.plot(range(1, 10), [mdl_values[M] for M in range(1, 10)], "bo-")
plt.text(Mhat, mdl_values[Mhat] + 30, "Mhat = %d" % Mhat, color="r")
save("M", "MDL(M)", "d12.png")
