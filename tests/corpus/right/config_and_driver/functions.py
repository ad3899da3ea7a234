import warnings
from collections import OrderedDict, defaultdict

from numpy import array, delete, exp, eye, full, log, outer, pi, zeros
from numpy.linalg import inv, slogdet

import config


def logGauss(Y, mu, Sigma):
    Z = Y - mu
    return -(len(mu) * log(2 * pi) + slogdet(Sigma)[1] + (Z.dot(inv(Sigma)) * Z).sum(axis=1)) / 2


def posteriorAndEvidence(Y, weights, means, covariances):
    logNum = array([log(weights[k]) + logGauss(Y, means[k], covariances[k]) for k in range(len(weights))]).T
    rowMax = logNum.max(axis=1, keepdims=True)
    logDen = rowMax + log(exp(logNum - rowMax).sum(axis=1, keepdims=True))
    return exp(logNum - logDen), logDen


def e_step(Y, weights, means, covariances):
    return posteriorAndEvidence(Y, weights, means, covariances)[0]


def m_step(Y, P):
    numPts, dim = Y.shape
    K = P.shape[1]
    newW, newMu, newSigma = zeros(K), zeros((K, dim)), zeros((K, dim, dim))
    for k in range(K):
        gamma = P[:, k]
        Nk = gamma.sum() + 1e-14
        newW[k] = Nk / numPts
        newMu[k] = gamma.dot(Y) / Nk
        Z = Y - newMu[k]
        newSigma[k] = (gamma * Z.T).dot(Z) / Nk + config.RIDGE * eye(dim)
    return newW, newMu, newSigma


def log_likelihood(Y, weights, means, covariances):
    return float(posteriorAndEvidence(Y, weights, means, covariances)[1].sum())


def run_em(Y, weights, means, covariances, num_iterations=config.NUM_ITERATIONS):
    llHist = [log_likelihood(Y, weights, means, covariances)]
    for _ in range(num_iterations):
        P = e_step(Y, weights, means, covariances)
        weights, means, covariances = m_step(Y, P)
        llHist.append(log_likelihood(Y, weights, means, covariances))
        if llHist[-1] < llHist[-2] - 1e-6:
            warnings.warn("log likelihood went down")
    return weights, means, covariances, llHist


def mdl(Y, weights, means, covariances):
    numPts, dim = Y.shape
    numParams = len(weights) * (1 + dim + dim * (dim + 1) / 2) - 1
    return -log_likelihood(Y, weights, means, covariances) + numParams * log(numPts * dim) / 2


def merge_closest(Y, weights, means, covariances):
    bestDist = 1e300
    for a in range(len(weights) - 1):
        for b in range(a + 1, len(weights)):
            wAB = weights[a] + weights[b]
            muAB = (weights[a] * means[a] + weights[b] * means[b]) / wAB
            SigmaAB = (weights[a] * (covariances[a] + outer(means[a] - muAB, means[a] - muAB))
                       + weights[b] * (covariances[b] + outer(means[b] - muAB, means[b] - muAB))) / wAB
            dist = sum(len(Y) * weights[k] * (slogdet(SigmaAB)[1] - slogdet(covariances[k])[1]) / 2 for k in (a, b))
            if dist < bestDist:
                bestDist = dist
                outW, outMu, outSigma = delete(weights, b), delete(means, b, 0), delete(covariances, b, 0)
                outW[a], outMu[a], outSigma[a] = wAB, muAB, SigmaAB
    return outW, outMu, outSigma


def estimate_order(Y, max_order, initial_means, num_iterations=config.NUM_ITERATIONS):
    w, mu, Sigma = full(max_order, 1 / max_order), array(initial_means), array([eye(Y.shape[1])] * max_order)
    finalMDL, allW, allMu, allSigma = OrderedDict(), {}, {}, {}
    mdlAtIter = defaultdict(list)  # an iteration that ends in a merge holds two values
    count = 0
    for K in range(max_order, 0, -1):
        for _ in range(num_iterations):
            w, mu, Sigma, _ = run_em(Y, w, mu, Sigma, 1)
            count += 1
            mdlAtIter[count].append(mdl(Y, w, mu, Sigma))
        finalMDL[K] = mdl(Y, w, mu, Sigma)
        allW[K], allMu[K], allSigma[K] = w, mu, Sigma
        if K > 1:
            w, mu, Sigma = merge_closest(Y, w, mu, Sigma)
            mdlAtIter[count].append(mdl(Y, w, mu, Sigma))
    return {"MDL": finalMDL, "pi": allW, "mu": allMu, "Sigma": allSigma, "mdlAtIter": mdlAtIter}
