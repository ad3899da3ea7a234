import math
import numpy as np

EPS = 1e-6


def logpdf(y, mu, R):
    d = y - mu
    q = d.dot(np.linalg.solve(R, d))
    return -q / 2 - math.log(np.linalg.det(R)) / 2 - len(y) / 2 * math.log(2 * math.pi)


def e_step(Y, pi, mu, R):
    P = np.zeros((len(Y), len(pi)))
    for n in range(len(Y)):
        a = np.array([math.log(pi[k]) + logpdf(Y[n], mu[k], R[k]) for k in range(len(pi))])
        a = np.exp(a - a.max())
        P[n] = a / a.sum()
    return P


def m_step(Y, P):
    N, p = Y.shape
    pi, mu, R = [], [], []
    for k in range(P.shape[1]):
        Nk = P[:, k].sum()
        b = sum(P[n, k] * Y[n] for n in range(N))
        S = np.einsum("n,ni,nj->ij", P[:, k], Y, Y)
        pi.append(Nk / N)
        mu.append(b / Nk)
        R.append(S / Nk - np.outer(b, b) / Nk**2 + EPS * np.identity(p))
    return np.array(pi), np.array(mu), np.array(R)


def log_likelihood(Y, pi, mu, R):
    columns = []
    for k in range(len(pi)):
        D = Y - mu[k]
        quad = np.einsum("ni,ij,nj->n", D, np.linalg.inv(R[k]), D)
        norm = np.log(np.linalg.det(2 * np.pi * R[k]))
        columns.append(np.log(pi[k]) - (quad + norm) / 2)
    return np.sum(np.logaddexp.reduce(columns, axis=0))


def run_em(Y, pi, mu, R, num_iterations):
    lls = []
    it = 0
    while it < num_iterations:
        P = e_step(Y, pi, mu, R)
        pi, mu, R = m_step(Y, P)
        lls.append(log_likelihood(Y, pi, mu, R))
        it += 1
    return pi, mu, R, lls


def mdl(Y, pi, mu, R):
    N, p = Y.shape
    L = len(pi) * (1 + p + p * (p + 1) / 2) - 1
    return -log_likelihood(Y, pi, mu, R) + L / 2 * math.log(N * p)


def join(pi, mu, R, l, m):
    w = pi[l] + pi[m]
    c = (pi[l] * mu[l] + pi[m] * mu[m]) / w
    C = sum(pi[k] * (R[k] + np.outer(mu[k] - c, mu[k] - c)) for k in (l, m)) / w
    return w, c, C


def merge_closest(Y, pi, mu, R):
    best = math.inf
    for l in range(len(pi)):
        for m in range(l + 1, len(pi)):
            w, c, C = join(pi, mu, R, l, m)
            d = sum(len(Y) * pi[k] / 2 * math.log(np.linalg.det(C) / np.linalg.det(R[k])) for k in (l, m))
            if d < best:
                best, a, b = d, l, m
    w, c, C = join(pi, mu, R, a, b)
    pi, mu, R = pi.copy(), mu.copy(), R.copy()
    pi[a], mu[a], R[a] = w, c, C
    return np.delete(pi, b), np.delete(mu, b, 0), np.delete(R, b, 0)


def estimate_order(Y, max_order, initial_means, num_iterations):
    pi = np.ones(max_order) / max_order
    mu = np.array(initial_means)
    R = np.array([np.identity(Y.shape[1])] * max_order)
    scores, fits, trace = {}, {}, []
    M = max_order
    while M >= 1:
        for _ in range(num_iterations):
            pi, mu, R, _ = run_em(Y, pi, mu, R, 1)
            trace.append(mdl(Y, pi, mu, R))
        scores[M] = trace[-1]
        fits[M] = (pi, mu, R)
        if M > 1:
            pi, mu, R = merge_closest(Y, pi, mu, R)
        M -= 1
    return scores, fits, trace
