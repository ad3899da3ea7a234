# Lab 6 - everything in one file, just run it
import numpy as np
import matplotlib.pyplot as plt

rng = np.random.default_rng(0)
N = 500
true_pi = [0.4, 0.4, 0.2]
true_mu = np.array([[2, 2], [-2, -2], [5.5, 2]])
true_R = np.array([[[1, .1], [.1, 1]], [[1, -.1], [-.1, 1]], [[1, .2], [.2, .5]]])
x = rng.choice(3, size=N, p=true_pi)
y = np.array([rng.multivariate_normal(true_mu[k], true_R[k]) for k in x])
np.savez('samples.npz', x=x, y=y)

plt.figure()
for k in range(3):
    plt.scatter(y[x == k, 0], y[x == k, 1], s=8, label='class %d' % k)
plt.axis('equal')
plt.legend()
plt.show()

############ PART 1 ############


def logpdf(Y, mu, R):
    d = Y - mu
    q = np.sum(d * np.linalg.solve(R, d.T).T, axis=1)
    return -q / 2 - np.log(np.linalg.det(R)) / 2 - len(mu) / 2 * np.log(2 * np.pi)


def e_step(Y, weights, means, covariances):
    M = len(weights)
    P = np.zeros((Y.shape[0], M))
    for m in range(M):
        P[:, m] = np.log(weights[m]) + logpdf(Y, means[m], covariances[m])
    P = np.exp(P - P.max(axis=1, keepdims=True))  # shift so nothing underflows
    return P / P.sum(axis=1, keepdims=True)


def m_step(Y, P):
    n, p = Y.shape
    M = P.shape[1]
    w = np.zeros(M)
    mu = np.zeros((M, p))
    R = np.zeros((M, p, p))
    for m in range(M):
        Nm = np.sum(P[:, m])
        b = Y.T @ P[:, m]
        S = (Y.T * P[:, m]) @ Y
        w[m] = Nm / n
        mu[m] = b / Nm
        R[m] = S / Nm - np.outer(b, b) / Nm**2 + 1e-6 * np.eye(p)
    return w, mu, R


def log_likelihood(Y, weights, means, covariances):
    A = np.array([np.log(weights[m]) + logpdf(Y, means[m], covariances[m]) for m in range(len(weights))])
    c = A.max(axis=0)
    return np.sum(c + np.log(np.sum(np.exp(A - c), axis=0)))


def run_em(Y, weights, means, covariances, num_iterations):
    LL = []
    for it in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        LL.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, LL


w0 = np.ones(3) / 3
R0 = np.array([np.eye(2)] * 3)
plt.figure()
plt.plot(range(1, 21), -np.array(run_em(y, w0, y[:3], R0, 20)[3]), 'k', label='first three')
for s in range(5):
    start = y[np.random.default_rng(s).choice(N, 3, replace=False)]
    costs = -np.array(run_em(y, w0, start, R0, 20)[3])
    print('seed', s, 'final cost', costs[-1])
    plt.plot(range(1, 21), costs, label='seed %d' % s)
plt.legend()
plt.show()

############ PART 2 ############


def mdl(Y, weights, means, covariances):
    n, p = Y.shape
    L = len(weights) * (1 + p + (p + 1) * p / 2) - 1
    return -log_likelihood(Y, weights, means, covariances) + L / 2 * np.log(n * p)


def merge_closest(Y, weights, means, covariances):
    n = Y.shape[0]
    M = len(weights)
    D = np.full((M, M), np.inf)
    merged = {}
    for a in range(M):
        for b in range(a):
            w = weights[a] + weights[b]
            mu = (weights[a] * means[a] + weights[b] * means[b]) / w
            Ra = covariances[a] + np.outer(means[a] - mu, means[a] - mu)
            Rb = covariances[b] + np.outer(means[b] - mu, means[b] - mu)
            R = (weights[a] * Ra + weights[b] * Rb) / w
            D[a, b] = n * weights[a] / 2 * np.log(np.linalg.det(R) / np.linalg.det(covariances[a]))
            D[a, b] += n * weights[b] / 2 * np.log(np.linalg.det(R) / np.linalg.det(covariances[b]))
            merged[a, b] = w, mu, R
    a, b = np.unravel_index(np.argmin(D), D.shape)
    w2, mu2, R2 = weights.copy(), means.copy(), covariances.copy()
    w2[a], mu2[a], R2[a] = merged[a, b]
    keep = np.arange(M) != b
    return w2[keep], mu2[keep], R2[keep]


def estimate_order(Y, max_order, initial_means, num_iterations):
    # lists go from max_order down to 1
    w = np.ones(max_order) / max_order
    mu = initial_means.copy()
    R = np.array([np.eye(Y.shape[1])] * max_order)
    mdl_list, param_list, all_mdl, merge_idx = [], [], [], []
    for M in range(max_order, 0, -1):
        for it in range(num_iterations):
            w, mu, R = m_step(Y, e_step(Y, w, mu, R))
            all_mdl.append(mdl(Y, w, mu, R))
        mdl_list.append(all_mdl[-1])
        param_list.append([w, mu, R])
        if M != 1:
            w, mu, R = merge_closest(Y, w, mu, R)
            merge_idx.append(len(all_mdl))
            all_mdl.append(mdl(Y, w, mu, R))
    return mdl_list, param_list, all_mdl, merge_idx


mdl_list, param_list, all_mdl, merge_idx = estimate_order(y, 9, y[:9], 20)
print('M hat =', 9 - np.argmin(mdl_list))
plt.figure()
plt.plot(all_mdl)
plt.plot(merge_idx, np.array(all_mdl)[merge_idx], 'rx')
plt.savefig('D11.png')
plt.show()
