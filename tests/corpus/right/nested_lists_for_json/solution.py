# Everything comes back as plain lists so I can json.dump it.
import math

import numpy as np


def logTable(Y, weights, means, covariances):
	data = np.array(Y, dtype=float)
	p = data.shape[1]
	columns = []
	for m in range(len(weights)):
		R = np.array(covariances[m], dtype=float)
		d = data - np.array(means[m])
		front = math.log(weights[m]) - p / 2 * math.log(2 * math.pi) - math.log(np.linalg.det(R)) / 2
		columns.append(front - (d.dot(np.linalg.inv(R)) * d).sum(1) / 2)
	return np.array(columns).T.tolist()


def logSumExp(row):
	biggest = max(row)
	return biggest + math.log(sum([math.exp(v - biggest) for v in row]))


def e_step(Y, weights, means, covariances):
	P = []
	for row in logTable(Y, weights, means, covariances):
		bottom = logSumExp(row)
		P.append([math.exp(v - bottom) for v in row])
	return P


def m_step(Y, P):
	data = np.array(Y, dtype=float)
	soft = np.array(P, dtype=float)
	N, p = data.shape
	weights, means, covariances = [], [], []
	for m in range(soft.shape[1]):
		col = soft[:, m]
		Nm = float(col.sum())
		mu = [float(col.dot(data[:, i])) / Nm for i in range(p)]
		R = [[0.0] * p for _ in range(p)]
		for i in range(p):
			for j in range(p):
				R[i][j] = float(col.dot(data[:, i] * data[:, j])) / Nm - mu[i] * mu[j]
			R[i][i] += 0.000001
		weights.append(Nm / N)
		means.append(mu)
		covariances.append(R)
	return weights, means, covariances


def log_likelihood(Y, weights, means, covariances):
	total = 0.0
	for row in logTable(Y, weights, means, covariances):
		total += logSumExp(row)
	return total


def run_em(Y, weights, means, covariances, num_iterations):
	likelihoods = []
	for _ in range(num_iterations):
		table = e_step(Y, weights, means, covariances)
		weights, means, covariances = m_step(Y, table)
		likelihoods.append(log_likelihood(Y, weights, means, covariances))
	return [weights, means, covariances, likelihoods]


def mdl(Y, weights, means, covariances):
	N = len(Y)
	p = len(Y[0])
	L = len(weights) * (1 + p + (p + 1) * p / 2) - 1
	return -log_likelihood(Y, weights, means, covariances) + L * math.log(N * p) / 2


def merge_closest(Y, weights, means, covariances):
	w, mu, R = [np.array(a, dtype=float).tolist() for a in (weights, means, covariances)]
	p = len(mu[0])
	bestD = math.inf
	for a in range(len(w)):
		for b in range(a + 1, len(w)):
			s = w[a] + w[b]
			c = [(w[a] * mu[a][i] + w[b] * mu[b][i]) / s for i in range(p)]
			C = [[0.0] * p for _ in range(p)]
			for k in (a, b):
				for i in range(p):
					for j in range(p):
						C[i][j] += w[k] / s * (R[k][i][j] + (mu[k][i] - c[i]) * (mu[k][j] - c[j]))
			D = sum(len(Y) * w[k] / 2 * math.log(np.linalg.det(C) / np.linalg.det(R[k])) for k in (a, b))
			if D < bestD:
				bestD = D
				bestA, bestB, bestS, bestMean, bestCov = a, b, s, c, C
	w[bestA], mu[bestA], R[bestA] = bestS, bestMean, bestCov
	del w[bestB], mu[bestB], R[bestB]
	return w, mu, R


def estimate_order(Y, max_order, initial_means, num_iterations):
	w = [1 / max_order] * max_order
	mu = [list(row) for row in initial_means]
	R = [np.eye(len(Y[0])).tolist() for _ in range(max_order)]
	answer = {}
	for M in range(max_order, 0, -1):
		w, mu, R, likelihoods = run_em(Y, w, mu, R, num_iterations)
		value = mdl(Y, w, mu, R)
		answer[str(M)] = {
			"mdl": value,
			"clusters": [{"weight": w[m], "mean": mu[m], "covariance": R[m]} for m in range(M)],
			"mdlByIteration": [value + likelihoods[-1] - v for v in likelihoods],
			"mdlAfterMerge": None,
		}
		if M > 1:
			w, mu, R = merge_closest(Y, w, mu, R)
			answer[str(M)]["mdlAfterMerge"] = mdl(Y, w, mu, R)
	return answer
