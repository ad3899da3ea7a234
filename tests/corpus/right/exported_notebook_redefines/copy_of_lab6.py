# -*- coding: utf-8 -*-
"""Copy of lab6.ipynb

Exported from a notebook.
"""

# !pip install scipy
import numpy as np
import matplotlib.pyplot as plt

rng = np.random.default_rng(0)
centers = np.array([[2, 2], [-2, -2], [5.5, 2]])
shapes = np.array([[[1, .1], [.1, 1]], [[1, -.1], [-.1, 1]], [[1, .2], [.2, .5]]])
x = rng.choice(3, size=500, p=[.4, .4, .2])
y = np.array([centers[k] + np.linalg.cholesky(shapes[k]) @ rng.standard_normal(2) for k in x])

"""## E-step, first try"""

def e_step(Y, weights, means, covariances):
  cols = []
  for w, mu, R in zip(weights, means, covariances):
    q = np.sum((Y - mu) @ np.linalg.inv(R) * (Y - mu), axis=1)
    cols.append(w * np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * R)))
  cols = np.array(cols).T
  return cols / cols.sum(1, keepdims=True)

init = (np.ones(3) / 3, y[:3], np.stack(3 * [np.eye(2)]))
far = np.array([[500.0, 100.0], [0.0, 0.0]])
with np.errstate(all="ignore"):
  print(e_step(far, *init))

"""That gave nan for the far point, so here it is again with logs."""

def gauss_log(Y, mu, R):
  lam, V = np.linalg.eigh(R)
  coords = (Y - mu) @ V
  return -0.5 * np.sum(coords**2 / lam + np.log(2 * np.pi * lam), axis=1)

def e_step(Y, weights, means, covariances):
  s = np.array([gauss_log(Y, mu, R) for mu, R in zip(means, covariances)]).T + np.log(weights)
  s = s - s.max(axis=1, keepdims=True)
  return np.exp(s - np.log(np.exp(s).sum(axis=1, keepdims=True)))

print(e_step(far, *init))

"""## M-step"""

def m_step(Y, P):
  n, d = Y.shape
  outers = Y[:, :, None] * Y[:, None, :]
  ws, mus, Rs = [], [], []
  for col in P.T:
    Nm = col.sum()
    bm = col @ Y
    Sm = np.tensordot(col, outers, 1)
    ws.append(Nm / n)
    mus.append(bm / Nm)
    Rs.append(Sm / Nm - np.outer(bm, bm) / Nm**2 + 1e-6 * np.eye(d))
  return np.array(ws), np.array(mus), np.array(Rs)

def log_likelihood(Y, weights, means, covariances):
  s = np.array([gauss_log(Y, mu, R) for mu, R in zip(means, covariances)]).T + np.log(weights)
  big = s.max(axis=1)
  return float(np.sum(big + np.log(np.exp(s - big[:, None]).sum(axis=1))))

def run_em(Y, weights, means, covariances, num_iterations):
  record = []
  done = 0
  while done < num_iterations:
    gamma = e_step(Y, weights, means, covariances)
    weights, means, covariances = m_step(Y, gamma)
    record.append(log_likelihood(Y, weights, means, covariances))
    done += 1
  return weights, means, covariances, record

plt.plot(-np.array(run_em(y, *init, 20)[3]))
plt.show()

"""## Part 2"""

def mdl(Y, weights, means, covariances):
  n, d = Y.shape
  per_cluster = 1 + d + d * (d + 1) / 2
  penalty = 0.5 * (len(weights) * per_cluster - 1) * np.log(n * d)
  return penalty - log_likelihood(Y, weights, means, covariances)

def merge_closest(Y, weights, means, covariances):
  comps = list(zip(weights, means, covariances))
  winner = None
  for i, (w1, m1, R1) in enumerate(comps):
    for j, (w2, m2, R2) in enumerate(comps):
      if j <= i:
        continue
      w = w1 + w2
      m = (w1 * m1 + w2 * m2) / w
      R = (w1 * (R1 + np.outer(m1 - m, m1 - m)) + w2 * (R2 + np.outer(m2 - m, m2 - m))) / w
      ld, ld1, ld2 = (np.linalg.slogdet(A)[1] for A in (R, R1, R2))
      dist = len(Y) / 2 * (w1 * (ld - ld1) + w2 * (ld - ld2))
      if winner is None or dist < winner[0]:
        winner = (dist, i, j, (w, m, R))
  _, i, j, new = winner
  comps.pop(j)
  comps.pop(i)
  comps.append(new)
  return tuple(np.array(part) for part in zip(*comps))

def estimate_order(Y, max_order, initial_means, num_iterations):
  pi, mu, R = np.ones(max_order) / max_order, initial_means, np.stack(max_order * [np.eye(Y.shape[1])])
  rows = []
  for M in range(max_order, 0, -1):
    before = mdl(Y, pi, mu, R)
    pi, mu, R, record = run_em(Y, pi, mu, R, num_iterations)
    after = mdl(Y, pi, mu, R)
    const = after + record[-1]
    rows.append(dict(M=M, start=before, MDL=after, pi=pi, mu=mu, R=R,
                     loglik=record, steps=[const - v for v in record]))
    if M != 1:
      pi, mu, R = merge_closest(Y, pi, mu, R)
  return rows

table = estimate_order(y, 9, y[:9], 20)
plt.plot([r["M"] for r in table], [r["MDL"] for r in table], "s-")
plt.show()
