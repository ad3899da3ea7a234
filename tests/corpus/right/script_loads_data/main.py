# run step4_generate.py once before this
import matplotlib.pyplot as plt
import numpy as np

data = np.load("gmm_data.npz")
samples = data["y"]
REG = 1e-6


def joint_table(Y, weights, means, covariances):
    dim = Y.shape[1]
    table = np.zeros((len(Y), len(weights)))
    for k in range(len(weights)):
        evals, evecs = np.linalg.eigh(covariances[k])
        z = (Y - means[k]) @ evecs / np.sqrt(evals)
        table[:, k] = np.log(weights[k]) - 0.5 * ((z * z).sum(1) + np.log(evals).sum() + dim * np.log(2 * np.pi))
    return table


def e_step(Y, weights, means, covariances):
    table = joint_table(Y, weights, means, covariances)
    return np.exp(table - np.logaddexp.reduce(table, axis=1, keepdims=True))


def m_step(Y, P):
    sizes = P.sum(0)
    means = np.dot(P.T, Y) / sizes.reshape(-1, 1)
    covs = []
    for k in range(P.shape[1]):
        resid = np.sqrt(P[:, k:k + 1]) * (Y - means[k])
        covs.append(resid.T.dot(resid) / sizes[k] + REG * np.eye(Y.shape[1]))
    return sizes / sizes.sum(), means, np.stack(covs)


def log_likelihood(Y, weights, means, covariances):
    table = joint_table(Y, weights, means, covariances)
    return np.logaddexp.reduce(table, axis=1).sum().item()


def run_em(Y, weights, means, covariances, num_iterations):
    curve = np.zeros(num_iterations + 1)
    curve[0] = log_likelihood(Y, weights, means, covariances)
    for t in range(1, num_iterations + 1):
        weights, means, covariances = m_step(Y, e_step(Y, weights, means, covariances))
        curve[t] = log_likelihood(Y, weights, means, covariances)
    return weights, means, covariances, curve


def mdl(Y, weights, means, covariances):
    count, dim = Y.shape
    n_params = len(weights) * (dim + 1) * (dim + 2) // 2 - 1
    return 0.5 * n_params * np.log(count * dim) - log_likelihood(Y, weights, means, covariances)


def merge_closest(Y, weights, means, covariances):
    comps = list(zip(weights, means, covariances))
    options = []
    for i, (wi, mi, Ci) in enumerate(comps):
        for j, (wj, mj, Cj) in enumerate(comps):
            if j <= i:
                continue
            w = wi + wj
            m = (wi * mi + wj * mj) / w
            C = (wi * (Ci + np.outer(mi, mi)) + wj * (Cj + np.outer(mj, mj))) / w - np.outer(m, m)
            dets = np.linalg.det([C, Ci, Cj])
            dist = len(Y) / 2 * (wi * np.log(dets[0] / dets[1]) + wj * np.log(dets[0] / dets[2]))
            options.append((dist, i, j, (w, m, C)))
    _, i, j, new = min(options)
    comps.pop(j)
    comps.pop(i)
    comps.append(new)
    w, m, C = zip(*comps)
    return np.array(w), np.array(m), np.array(C)


def estimate_order(Y, max_order, initial_means, num_iterations):
    """results[M] = (mdl, weights, means, covariances, mdl curve including its start)"""
    w = np.repeat(1 / max_order, max_order)
    m = initial_means
    C = np.stack([np.eye(Y.shape[1]) for _ in range(max_order)])
    results = {}
    while True:
        w, m, C, curve = run_em(Y, w, m, C, num_iterations)
        score = mdl(Y, w, m, C)
        offset = score + curve[-1]  # the penalty is constant within one order
        results[len(w)] = (score, w, m, C, offset - curve)
        if len(w) == 1:
            return results
        w, m, C = merge_closest(Y, w, m, C)


fit = run_em(samples, np.ones(3) / 3, samples[:3], np.stack([np.eye(2)] * 3), 20)
plt.plot(-fit[3])
plt.title("cost")
plt.show()

results = estimate_order(samples, 9, samples[:9], 20)
for order in sorted(results):
    print(order, round(results[order][0], 2))
plt.plot(sorted(results), [results[k][0] for k in sorted(results)], "s-")
plt.show()
