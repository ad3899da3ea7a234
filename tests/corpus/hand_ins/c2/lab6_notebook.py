#!/usr/bin/env python
# coding: utf-8

# In[1]:

import itertools
import numpy as np
import matplotlib.pyplot as plt

np.set_printoptions(precision=4, suppress=True)
rng = np.random.default_rng(0)
pi_true = np.array([.4, .4, .2])
mu_true = np.array([[2, 2], [-2, -2], [5.5, 2]])
R_true = np.array([[[1, .1], [.1, 1]], [[1, -.1], [-.1, 1]], [[1, .2], [.2, .5]]])
x = np.zeros(500, dtype=int)
y = np.zeros((500, 2))
for n in range(500):
    x[n] = rng.choice(3, p=pi_true)
    y[n] = rng.multivariate_normal(mu_true[x[n]], R_true[x[n]])
np.savez('samples.npz', x=x, y=y)


def show(name):
    plt.savefig(name + '.png', dpi=62, bbox_inches='tight')
    plt.close()


# In[2]:

def logp_table(Y, weights, means, covariances):
    cols = []
    for m in range(len(weights)):
        d = Y - means[m]
        q = np.sum(d @ np.linalg.inv(covariances[m]) * d, axis=1)
        cols.append(np.log(weights[m]) - q / 2 - np.log(np.linalg.det(2 * np.pi * covariances[m])) / 2)
    return np.stack(cols, axis=1)


def e_step(Y, weights, means, covariances):
    T = logp_table(Y, weights, means, covariances)
    T = np.exp(T - T.max(axis=1, keepdims=True))
    return T / T.sum(axis=1, keepdims=True)


def m_step(Y, P):
    ws, ms, Rs = [], [], []
    for col in P.T:
        n = col.sum()
        b = col @ Y
        S = (Y.T * col) @ Y
        ws.append(n / len(Y))
        ms.append(b / n)
        Rs.append(S / n - np.outer(b, b) / n**2 + 1e-6 * np.eye(Y.shape[1]))
    return np.array(ws), np.array(ms), np.array(Rs)


def log_likelihood(Y, weights, means, covariances):
    T = logp_table(Y, weights, means, covariances)
    top = T.max(axis=1)
    return float(np.sum(top + np.log(np.exp(T - top[:, None]).sum(axis=1))))


def run_em(Y, weights, means, covariances, num_iterations):
    lls = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        lls.append(log_likelihood(Y, weights, means, covariances))
    return weights, means, covariances, lls


def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    L = len(weights) * (1 + p + (p + 1) * p // 2) - 1
    return float(-log_likelihood(Y, weights, means, covariances) + L / 2 * np.log(N * p))


def merge_closest(Y, weights, means, covariances):
    det = np.linalg.det
    dmin = np.inf
    for i in range(len(weights)):
        for j in range(i):
            w = weights[i] + weights[j]
            u = (weights[i] * means[i] + weights[j] * means[j]) / w
            di, dj = means[i] - u, means[j] - u
            C = (weights[i] * (covariances[i] + np.outer(di, di)) + weights[j] * (covariances[j] + np.outer(dj, dj))) / w
            d = len(Y) / 2 * (weights[i] * np.log(det(C) / det(covariances[i])) + weights[j] * np.log(det(C) / det(covariances[j])))
            if d < dmin:
                dmin, winner = d, (i, j, w, u, C)
    i, j, w, u, C = winner
    rest = [k for k in range(len(weights)) if k not in (i, j)]
    return np.append(weights[rest], w), np.vstack([means[rest], u]), np.concatenate([covariances[rest], [C]])


def estimate_order(Y, max_order, initial_means, num_iterations):
    w = np.ones(max_order) / max_order
    u = np.array(initial_means)
    C = np.array([np.eye(Y.shape[1])] * max_order)
    results, path = {}, []
    for M in range(max_order, 0, -1):
        for k in range(num_iterations):
            w, u, C, _ = run_em(Y, w, u, C, 1)
            path.append(((max_order - M) * num_iterations + k + 1, mdl(Y, w, u, C), 'em'))
        results[M] = (mdl(Y, w, u, C), w, u, C)
        if M > 1:
            w, u, C = merge_closest(Y, w, u, C)
            path.append(((max_order - M + 1) * num_iterations, mdl(Y, w, u, C), 'merge'))
    return results, path


# In[3]:

for m, c in enumerate('rgb'):
    plt.plot(y[x == m, 0], y[x == m, 1], c + '.', label='x = %d' % m)
plt.axis('equal')
plt.legend()
show('out3')
print(y.shape, np.bincount(x))

# In[4]:

P = e_step(np.vstack([y, [[-400, 900]]]), pi_true, mu_true, R_true)
print('[1] max |rowsum - 1| =', np.abs(P.sum(1) - 1).max())
print('    far point (-400, 900):', P[-1], ' any NaN:', np.isnan(P).any())
w, u, C = m_step(y, (x[:, None] == np.arange(3)).astype(float))
print('[2] hard labels, m_step weights', w, 'direct', np.bincount(x) / 500)
print('    mean diff %.2e' % np.abs(u - [y[x == m].mean(0) for m in range(3)]).max())
print('    cov diff  %.2e' % np.abs(C - [np.cov(y[x == m].T, ddof=0) for m in range(3)]).max())
direct = sum(-np.log(2 * np.pi) - v @ v / 2 for v in y)
print('[3] M=1, N(0,I): log_likelihood', log_likelihood(y, [1.], np.zeros((1, 2)), [np.eye(2)]), 'direct', direct)
w, u, C, lls = run_em(y, pi_true, mu_true, R_true, 20)
print('[4] run_em largest decrease:', max(0, -np.diff(lls).min()))
print('    moved from truth by: pi %.4f  mu %.4f  R %.4f' % (abs(w - pi_true).max(), abs(u - mu_true).max(), abs(C - R_true).max()))

# In[5]:

w0, C0 = np.ones(3) / 3, np.array([np.eye(2)] * 3)
w, u, C, lls = run_em(y, w0, y[:3], C0, 20)
cost8 = -np.array(lls)
plt.plot(np.arange(1, 21), cost8[1:], 'k.-')
plt.xlabel('iteration')
plt.ylabel('-log likelihood')
show('out5')
print('last five costs', cost8[-5:])

# In[6]:

perm = list(min(itertools.permutations(range(3)), key=lambda q: sum(np.linalg.norm(u[q[m]] - mu_true[m]) for m in range(3))))
w, u, C = w[perm], u[perm], C[perm]
print('perm', perm)
for m in range(3):
    print('--- true component', m)
    print('pi  est %.4f   true %s' % (w[m], pi_true[m]))
    print('mu  est', u[m], '  true', mu_true[m])
    print('R   est', C[m], 'R   true', R_true[m], sep='\n')

# In[7]:

xhat = e_step(y, w, u, C).argmax(1)
plt.scatter(y[:, 0], y[:, 1], c=xhat, cmap='brg', s=9)
plt.plot(u[:, 0], u[:, 1], 'k*', ms=16)
plt.axis('equal')
show('out7')
print('mislabelled: %d / 500 = %.3f' % ((xhat != x).sum(), (xhat != x).mean()))

# In[8]:

fits = []
plt.plot(np.arange(1, 21), cost8[1:], 'k--', label='first three')
print('start         final cost')
print('first three   %.4f' % cost8[-1])
for s in range(5):
    idx = np.random.default_rng(s).choice(500, size=3, replace=False)
    fits.append(run_em(y, w0, y[idx], C0, 20))
    plt.plot(np.arange(1, 21), -np.array(fits[s][3][1:]), label='seed %d' % s)
    print('seed %d        %.4f' % (s, -fits[s][3][-1]))
plt.xlabel('iteration')
plt.ylabel('cost')
plt.legend()
show('out8')

# In[9]:

for s, (w, u, C, lls) in enumerate(fits):
    plt.figure(figsize=(4.2, 3))
    plt.scatter(y[:, 0], y[:, 1], c=e_step(y, w, u, C).argmax(1), cmap='brg', s=5)
    plt.plot(u[:, 0], u[:, 1], 'k*', ms=13)
    plt.axis('equal')
    plt.title('seed %d' % s)
    show('out9_%d' % s)
    print('seed %d  cost = %.4f  weights = %s' % (s, -lls[-1], w))

# In[10]:

results, path = estimate_order(y, 9, y[:9], 20)
plt.plot([t[0] for t in path], [t[1] for t in path], '.-', ms=3)
for t in path:
    if t[2] == 'merge':
        plt.axvline(t[0], color='gray', ls=':')
        plt.plot(t[0], t[1], 'rx')
plt.xlabel('total EM iterations (x = after merge)')
plt.ylabel('MDL')
show('out10')

# In[11]:

vals = np.array([results[M][0] for M in range(1, 10)])
Mhat = vals.argmin() + 1
plt.plot(range(1, 10), vals, 's-')
plt.annotate('Mhat = %d' % Mhat, (Mhat, vals.min()), (Mhat, vals.min() + 90), arrowprops={'arrowstyle': '->'})
plt.xlabel('M')
plt.ylabel('MDL')
show('out11')
print('MDL for M = 1..9:')
print(repr(vals))
print('Mhat =', Mhat)
print('cost of the merged 3-component fit: %.4f' % -log_likelihood(y, *results[3][1:]))
