#!/usr/bin/env python
# coding: utf-8

# In[1]:


import numpy as np
import matplotlib.pyplot as plt
from scipy.stats import multivariate_normal as mvn
from scipy.special import logsumexp

rng = np.random.default_rng(0)
mus = np.array([[2, 2], [-2, -2], [5.5, 2]])
Rs = np.array([[[1, .1], [.1, 1]], [[1, -.1], [-.1, 1]], [[1, .2], [.2, .5]]])
X = rng.choice(3, 500, p=[.4, .4, .2])
Y = np.array([mus[c] + np.linalg.cholesky(Rs[c]) @ rng.standard_normal(2) for c in X])
N, p = Y.shape
plt.scatter(*Y.T, c=X)
plt.show()


# In[2]:


def logjoint(Y, weights, means, covariances):
    return np.log(weights) + np.column_stack([mvn.logpdf(Y, mean=a, cov=b) for a, b in zip(means, covariances)])


def e_step(Y, weights, means, covariances):
    lj = logjoint(Y, weights, means, covariances)
    return np.exp(lj - logsumexp(lj, axis=1)[:, None])


e_step(np.array([[300., -400.], [0., 0.]]), np.array([.4, .4, .2]), mus, Rs)


# In[3]:


def m_step(Y, P):
    Nk = P.sum(0)
    mu = P.T @ Y / Nk[:, None]
    cov = np.array([(P[:, k] * (Y - mu[k]).T) @ (Y - mu[k]) / Nk[k] for k in range(len(Nk))])
    return Nk / len(Y), mu, cov + 1e-6 * np.eye(Y.shape[1])


print(m_step(Y, np.eye(3)[X]))


# In[7]:


def log_likelihood(Y, weights, means, covariances):
    return logsumexp(logjoint(Y, weights, means, covariances), axis=1).sum()


def run_em(Y, weights, means, covariances, num_iterations):
    hist = [log_likelihood(Y, weights, means, covariances)]
    for i in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        hist += [log_likelihood(Y, weights, means, covariances)]
    return weights, means, covariances, hist


w_fit, mu_fit, R_fit, hist = run_em(Y, np.ones(3) / 3, Y[:3], np.array([np.eye(2)] * 3), 20)
plt.plot(-np.array(hist))
plt.show()


# ## Part 2

# In[12]:


def pen(M, N, p):
    return (M * (1 + p + p * (p + 1) / 2) - 1) * np.log(N * p) / 2


def mdl(Y, weights, means, covariances):
    return pen(len(weights), *Y.shape) - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y, weights, means, covariances):
    def ld(A):
        return np.linalg.slogdet(A)[1]

    cands = []
    for a in range(len(weights)):
        for b in range(a + 1, len(weights)):
            wa, wb = weights[a], weights[b]
            mu = (wa * means[a] + wb * means[b]) / (wa + wb)
            da, db = means[a] - mu, means[b] - mu
            R = (wa * (covariances[a] + np.outer(da, da)) + wb * (covariances[b] + np.outer(db, db))) / (wa + wb)
            d = len(Y) / 2 * (wa * (ld(R) - ld(covariances[a])) + wb * (ld(R) - ld(covariances[b])))
            cands.append((d, a, b, wa + wb, mu, R))
    d, a, b, w, mu, R = sorted(cands, key=lambda c: c[0])[0]
    print(f"merging {a} and {b}, d = {d:.2f}")
    ix = [k for k in range(len(weights)) if k != a and k != b]
    return np.array([*weights[ix], w]), np.array([*means[ix], mu]), np.array([*covariances[ix], R])


# In[15]:


def estimate_order(Y, max_order, initial_means, num_iterations):
    w, mu = np.ones(max_order) / max_order, initial_means
    R = np.array([np.eye(Y.shape[1])] * max_order)
    mdls, thetas, xs, ys = [], [], [], []
    for k, M in enumerate(range(max_order, 0, -1)):
        w, mu, R, h = run_em(Y, w, mu, R, num_iterations)
        # h[0] is the point right after the previous merge
        xs += list(range(k * num_iterations, (k + 1) * num_iterations + 1))
        ys += [pen(M, *Y.shape) - v for v in h]
        mdls.append(mdl(Y, w, mu, R))
        thetas.append((w, mu, R))
        if M > 1:
            w, mu, R = merge_closest(Y, w, mu, R)
    return np.array(mdls[::-1]), thetas[::-1], np.array(xs), np.array(ys)


mdls, thetas, xs, ys = estimate_order(Y, 9, Y[:9], 20)
plt.plot(xs, ys)
plt.show()
print("M_hat", np.argmin(mdls) + 1)
