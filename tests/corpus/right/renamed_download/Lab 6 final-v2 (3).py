from numpy import append, argmin, array, delete, exp, eye, full, inf, log, logaddexp, ones, outer, pi, unravel_index, zeros
from numpy.linalg import det, inv

# π, μ, Σ are the weights, means and covariances


def logN(Y, μ, Σ):
    D = Y - μ
    return -0.5*((D @ inv(Σ))*D).sum(1) - 0.5*log(det(Σ)) - len(μ)/2*log(2*pi)

def e_step(Y, weights, means, covariances):
    G = array([log(π) + logN(Y, μ, Σ) for π, μ, Σ in zip(weights, means, covariances)])  # M x N
    return exp(G - logaddexp.reduce(G, axis=0)).T

def m_step(Y, P):
    N, p = Y.shape
    M = P.shape[1]
    π, μ, Σ = zeros(M), zeros((M, p)), zeros((M, p, p))
    for k in range(M):
        r = P[:, k]
        π[k] = r.sum()/N
        μ[k] = r @ Y/r.sum()
        D = Y - μ[k]
        Σ[k] = (r*D.T) @ D/r.sum() + 1e-6*eye(p)
    return π, μ, Σ

def log_likelihood(Y, weights, means, covariances):
    acc = full(len(Y), -inf)
    for π, μ, Σ in zip(weights, means, covariances):
        acc = logaddexp(acc, log(π) + logN(Y, μ, Σ))
    return acc.sum()

def run_em(Y, weights, means, covariances, num_iterations):
    π, μ, Σ = weights, means, covariances
    LL = zeros(num_iterations)
    for t in range(num_iterations):
        π, μ, Σ = m_step(Y, e_step(Y, π, μ, Σ))
        LL[t] = log_likelihood(Y, π, μ, Σ)
    return π, μ, Σ, LL

def mdl(Y, weights, means, covariances):
    N, p = Y.shape
    L = len(weights)*(1 + p + p*(p + 1)/2) - 1
    return L/2*log(N*p) - log_likelihood(Y, weights, means, covariances)

def join(π, μ, Σ, i, j):
    s = π[i] + π[j]
    a, b = π[i]/s, π[j]/s
    δ = μ[i] - μ[j]
    return s, a*μ[i] + b*μ[j], a*Σ[i] + b*Σ[j] + a*b*outer(δ, δ)  # (16), simplified by hand

def merge_closest(Y, weights, means, covariances):
    π, μ, Σ = weights, means, covariances
    M = len(π)
    d = full((M, M), inf)
    for i in range(M):
        for j in range(i):
            v = det(join(π, μ, Σ, i, j)[2])
            d[i, j] = len(Y)/2*(π[i]*log(v/det(Σ[i])) + π[j]*log(v/det(Σ[j])))
    i, j = unravel_index(argmin(d), d.shape)
    s, c, C = join(π, μ, Σ, i, j)
    return append(delete(π, [i, j]), s), append(delete(μ, [i, j], 0), [c], 0), append(delete(Σ, [i, j], 0), [C], 0)

def estimate_order(Y, max_order, initial_means, num_iterations):
    # index 0 of each output is M = 1
    π, μ, Σ = ones(max_order)/max_order, initial_means, array([eye(Y.shape[1])]*max_order)
    scores, thetas, curves = [], [], []
    while True:
        π, μ, Σ, LL = run_em(Y, π, μ, Σ, num_iterations)
        score = mdl(Y, π, μ, Σ)
        scores.insert(0, score)
        thetas.insert(0, (π, μ, Σ))
        curves.insert(0, score + LL[-1] - LL)
        if len(π) == 1:
            return array(scores), thetas, curves
        π, μ, Σ = merge_closest(Y, π, μ, Σ)
