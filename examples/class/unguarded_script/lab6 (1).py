# Lab 6, top to bottom. Make the data file first.
import matplotlib.pyplot as plt
import numpy as np

data = np.load("lab6_data.npz")
y, x_true = data["y"], data["x"]
print("loaded", y.shape)

plt.figure()
for label in range(3):
    plt.scatter(*y[x_true == label].T, s=8, label=f"class {label}")
plt.axis("equal")
plt.legend()
plt.show()

# ---------------- part 1 ----------------
EPS = 1e-6
LOG2PI = np.log(2 * np.pi)


def log_probs(Y, weights, means, covariances):
    lp = np.zeros((Y.shape[0], len(weights)))
    for m in range(len(weights)):
        d = Y - means[m]
        maha = (d.dot(np.linalg.inv(covariances[m])) * d).sum(1)
        lp[:, m] = np.log(weights[m]) - 0.5 * (Y.shape[1] * LOG2PI + np.linalg.slogdet(covariances[m])[1] + maha)
    return lp


def lse(lp):
    c = lp.max(1)
    return c + np.log(np.exp(lp.T - c).sum(0))


def e_step(Y, weights, means, covariances):
    lp = log_probs(Y, weights, means, covariances)
    return np.exp(lp - lse(lp).reshape(-1, 1))


def m_step(Y, P):
    Nm = P.sum(0)
    mus = P.T.dot(Y) / Nm.reshape(-1, 1)
    Rs = []
    for m in range(len(Nm)):
        S = Y.T.dot(Y * P[:, [m]])
        Rs.append(S / Nm[m] - np.outer(mus[m], mus[m]) + EPS * np.eye(Y.shape[1]))
    return Nm / Y.shape[0], mus, np.array(Rs)


def log_likelihood(Y, weights, means, covariances):
    return float(lse(log_probs(Y, weights, means, covariances)).sum())


def run_em(Y, weights, means, covariances, num_iterations):
    ll = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        ll.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, ll


w0, R0 = np.ones(3) / 3, np.array([np.eye(2)] * 3)
w_fit, mu_fit, R_fit, ll_fit = run_em(y, w0, y[:3], R0, 20)
print("final cost", -ll_fit[-1])
plt.figure()
plt.plot(-np.array(ll_fit), "k", label="first three samples")
for seed in range(5):
    start = y[np.random.default_rng(seed).choice(len(y), 3, replace=False)]
    plt.plot(-np.array(run_em(y, w0, start, R0, 20)[3]), label=f"seed {seed}")
plt.legend()
plt.show()


# ---------------- part 2 ----------------
def mdl(Y, weights, means, covariances):
    M, p = means.shape
    L = M * (1 + p + p * (p + 1) / 2) - 1
    return float(0.5 * L * np.log(len(Y) * p) - log_likelihood(Y, weights, means, covariances))


def merge_closest(Y, weights, means, covariances):
    M = len(weights)
    best_d = float("inf")
    for a in range(M):
        for b in range(a):
            wa, wb = weights[a], weights[b]
            mu = (wa * means[a] + wb * means[b]) / (wa + wb)
            da, db = (means[a] - mu).reshape(-1, 1), (means[b] - mu).reshape(-1, 1)
            R = (wa * (covariances[a] + da @ da.T) + wb * (covariances[b] + db @ db.T)) / (wa + wb)
            ld, lda, ldb = np.linalg.slogdet([R, covariances[a], covariances[b]])[1]
            d = len(Y) * wa / 2 * (ld - lda) + len(Y) * wb / 2 * (ld - ldb)
            if d < best_d:
                best_d = d
                rest = [k for k in range(M) if k not in (a, b)]
                answer = (np.array([*weights[rest], wa + wb]), np.array([*means[rest], mu]),
                          np.array([*covariances[rest], R]))
    return answer


def estimate_order(Y, max_order, initial_means, num_iterations):
    w, mu, R = np.ones(max_order) / max_order, initial_means.copy(), np.array([np.eye(Y.shape[1])] * max_order)
    Ms, mdls, all_w, all_mu, all_R, xs, ys, merges = [], [], [], [], [], [], [], []
    count = 0
    for M in range(max_order, 0, -1):
        for _ in range(num_iterations):
            w, mu, R = m_step(Y, e_step(Y, w, mu, R))
            count += 1
            xs.append(count)
            ys.append(mdl(Y, w, mu, R))
        Ms.append(M)
        mdls.append(ys[-1])
        all_w.append(w)
        all_mu.append(mu)
        all_R.append(R)
        if M > 1:
            w, mu, R = merge_closest(Y, w, mu, R)
            merges.append(count)
            xs.append(count)
            ys.append(mdl(Y, w, mu, R))
    return Ms, mdls, all_w, all_mu, all_R, xs, ys, merges


orders, scores, _, _, _, plot_x, plot_y, merge_at = estimate_order(y, 9, y[:9], 20)
print("chosen order", orders[int(np.argmin(scores))])
fig, (left, right) = plt.subplots(1, 2)
left.plot(plot_x, plot_y)
for position in merge_at:
    left.axvline(position, ls=":")
right.plot(orders, scores, "o-")
plt.savefig("mdl.png")
plt.show()
