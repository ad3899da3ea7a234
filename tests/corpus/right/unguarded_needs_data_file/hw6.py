import numpy as np
import matplotlib.pyplot as plt

Y = np.load("Y.npy")
X = np.load("X.npy")
N, p = Y.shape
plt.scatter(Y[:, 0], Y[:, 1], c=X)
plt.axis("equal")
plt.show()

######## step 6 ########
from scipy.special import logsumexp
LOG2PI = np.log(2 * np.pi)
REG = 1e-6


def logpdfs(Y, means, covariances):
    N, p = Y.shape
    out = np.zeros((N, len(means)))
    for m in range(len(means)):
        diff = Y - means[m]
        sign, logdet = np.linalg.slogdet(covariances[m])
        maha = np.sum(diff * np.linalg.solve(covariances[m], diff.T).T, axis=1)
        out[:, m] = -p / 2 * LOG2PI - logdet / 2 - maha / 2
    return out


def e_step(Y, weights, means, covariances):
    num = logpdfs(Y, means, covariances) + np.log(weights)
    den = logsumexp(num, axis=1, keepdims=True)
    return np.exp(num - den)


w0 = np.array([1 / 3, 1 / 3, 1 / 3])
mu0 = Y[:3]
R0 = np.array([np.eye(p)] * 3)
print("row sums", e_step(Y, w0, mu0, R0).sum(1)[:5])


def m_step(Y, P):
    Nbar = np.sum(P, axis=0)
    weights = Nbar / Y.shape[0]
    means = np.dot(P.T, Y) / Nbar.reshape(-1, 1)
    covariances = []
    for m in range(len(Nbar)):
        diff = Y - means[m]
        scatter = np.dot(P[:, m] * diff.T, diff)
        covariances.append(scatter / Nbar[m] + REG * np.eye(Y.shape[1]))
    return weights, means, np.array(covariances)


print("with true labels", m_step(Y, np.eye(3)[X]))


def log_likelihood(Y, weights, means, covariances):
    return float(np.sum(logsumexp(logpdfs(Y, means, covariances) + np.log(weights), axis=1)))


def run_em(Y, weights, means, covariances, num_iterations):
    ll = [log_likelihood(Y, weights, means, covariances)]
    for i in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        ll.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, ll


######## steps 8, 9 ########
w, mu, R, ll = run_em(Y, w0, mu0, R0, 20)
plt.plot(-np.array(ll), label="first three")
for seed in range(5):
    picks = np.random.default_rng(seed).choice(N, 3, replace=False)
    plt.plot(-np.array(run_em(Y, w0, Y[picks], R0, 20)[3]), label=str(seed))
plt.legend()
plt.show()

######## part 2 ########
import itertools
HALF = 0.5


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    M = len(weights)
    L = M * (1 + p + HALF * p * (p + 1)) - 1
    return -log_likelihood(Y, weights, means, covariances) + HALF * L * np.log(N * p)


print("mdl of the step 8 fit", mdl(Y, w, mu, R))


def merge_closest(Y, weights, means, covariances):
    pairs = list(itertools.combinations(range(len(weights)), 2))
    dists, merged = [], []
    for l, m in pairs:
        pi_lm = weights[l] + weights[m]
        mu_lm = (weights[l] * means[l] + weights[m] * means[m]) / pi_lm
        R_lm = np.zeros_like(covariances[l], dtype=float)
        for k in (l, m):
            R_lm += weights[k] / pi_lm * (covariances[k] + np.outer(means[k] - mu_lm, means[k] - mu_lm))
        d = 0
        for k in (l, m):
            d += HALF * len(Y) * weights[k] * np.log(np.linalg.det(R_lm) / np.linalg.det(covariances[k]))
        dists.append(d)
        merged.append((pi_lm, mu_lm, R_lm))
    best = np.argmin(dists)
    l, m = pairs[best]
    weights, means, covariances = weights.copy(), means.copy(), covariances.copy()
    weights[m], means[m], covariances[m] = merged[best]
    return np.delete(weights, l, 0), np.delete(means, l, 0), np.delete(covariances, l, 0)


def estimate_order(Y, max_order, initial_means, num_iterations):
    # slot 0 is unused so that MDL[M] is the value at order M
    MDL = np.full(max_order + 1, np.inf)
    params = [None] * (max_order + 1)
    xs, ys = [], []
    weights = np.ones(max_order) / max_order
    means = initial_means
    covariances = np.array([np.eye(Y.shape[1])] * max_order)
    count = 0
    for M in range(max_order, 0, -1):
        xs.append(count)
        ys.append(mdl(Y, weights, means, covariances))
        for i in range(num_iterations):
            weights, means, covariances, _ = run_em(Y, weights, means, covariances, 1)
            count += 1
            xs.append(count)
            ys.append(mdl(Y, weights, means, covariances))
        MDL[M] = ys[-1]
        params[M] = [weights, means, covariances]
        if M > 1:
            weights, means, covariances = merge_closest(Y, weights, means, covariances)
    return MDL, params, xs, ys


MDL, params, xs, ys = estimate_order(Y, 9, Y[:9], 20)
print("M hat", np.argmin(MDL))
plt.plot(xs, ys)
plt.show()
