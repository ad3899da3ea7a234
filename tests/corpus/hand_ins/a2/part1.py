from itertools import permutations
import numpy as np
import matplotlib.pyplot as plt
from em import e_step, m_step, log_likelihood, run_em
from make_data import PI, MU, COV

data = np.load('gmm_samples.npz')
x, y = data['x'], data['y']
truth = np.array(PI), np.array(MU), np.array(COV)
colors = ['crimson', 'teal', 'goldenrod']


def save(name):
    plt.savefig(name, dpi=70, bbox_inches='tight')
    plt.close()


def clusters(lab, mu, name):
    plt.figure(figsize=(4.6, 3.3))
    for k in range(3):
        plt.plot(y[lab == k, 0], y[lab == k, 1], '.', color=colors[k], label=str(k))
    if mu is not None:
        plt.plot(mu[:, 0], mu[:, 1], 'k*', ms=14, label='means')
    plt.axis('equal')
    plt.legend(loc='lower right')
    save(name)


def fit(mu0):
    return run_em(y, np.ones(3) / 3, mu0, np.array([np.eye(2)] * 3), 20)


clusters(x, None, 'truth.png')

print('check 1', abs(e_step(y, *truth).sum(1) - 1).max(), e_step(np.array([[300., 300.]]), *truth))
w, mu, R = m_step(y, (x[:, None] == np.arange(3)).astype(float))
for k in range(3):
    print('check 2', w[k] - (x == k).mean(), abs(mu[k] - y[x == k].mean(0)).max(),
          abs(R[k] - np.cov(y[x == k].T, ddof=0)).max())
print('check 3', log_likelihood(y, np.ones(1), np.zeros((1, 2)), np.eye(2)[None]),
      -500 * np.log(2 * np.pi) - (y ** 2).sum() / 2)
out = run_em(y, *truth, 20)
print('check 4', np.diff(out[3]).min(), [abs(a - b).max() for a, b in zip(out, truth)])

w, mu, R, lls = fit(y[:3])
costs = {'first three': -np.array(lls)}
print(costs, x[:3])
plt.figure(figsize=(4.6, 3))
plt.plot(np.arange(1, 21), costs['first three'], 's-', ms=4)
plt.xlabel('Iteration')
plt.ylabel('Negative log likelihood')
save('cost.png')
orders = [list(o) for o in permutations(range(3))]
o = orders[np.argmin([np.linalg.norm(mu[o] - truth[1], axis=1).sum() for o in orders])]
print(o, w[o].round(2), mu[o].round(2), R[o].round(2))
lab = e_step(y, w[o], mu[o], R[o]).argmax(1)
print('wrong:', (lab != x).sum())
clusters(lab, mu, 'hard.png')

for s in range(5):
    idx = np.random.default_rng(s).choice(500, size=3, replace=False)
    w, mu, R, lls = fit(y[idx])
    costs[f'seed {s}'] = -np.array(lls)
    print(s, x[idx], f'{-lls[-1]:.1f}', w.round(2), mu.round(1).tolist())
    clusters(e_step(y, w, mu, R).argmax(1), mu, f'seed{s}.png')
plt.figure(figsize=(4.6, 3.3))
for name, c in costs.items():
    plt.plot(np.arange(1, 21), c, label=name)
plt.xlabel('Iteration')
plt.ylabel('Negative log likelihood')
plt.legend()
save('restarts.png')
