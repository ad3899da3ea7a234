import numpy as np
import matplotlib.pyplot as plt
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from functions import e_step, m_step, log_likelihood, run_em

y, x = np.load("y.npy"), np.load("x.npy")
t = np.load("true_params.npz")
pi, mus, Rs = t["pi"], t["mus"], t["Rs"]

P = e_step(np.concatenate((y, [[1e4, 0]])), pi, mus, Rs)
print("1)", max(abs(P.sum(axis=1) - 1)), P[500])
onehot = np.zeros((500, 3))
onehot[range(500), x] = 1
w, mu, R = m_step(y, onehot)
print("2)", w, np.bincount(x))
for k in range(3):
    print("  ", np.max(abs(mu[k] - np.mean(y[x == k], axis=0))), np.max(abs(R[k] - np.cov(y[x == k], rowvar=False, bias=True))))
byhand = 0
for v in y - mus[2]:
    byhand += -np.log(2 * np.pi * np.sqrt(np.linalg.det(Rs[2]))) - v @ np.linalg.solve(Rs[2], v) / 2
print("3)", log_likelihood(y, [1], mus[2:], Rs[2:]), byhand)
w, mu, R, LL = run_em(y, pi, mus, Rs, 20)
print("4)", np.min(np.diff(LL)), np.max(abs(w - pi)), np.max(abs(mu - mus)), np.max(abs(R - Rs)))


def fit(start):
    return run_em(y, np.array([1/3, 1/3, 1/3]), start, np.array([np.eye(2), np.eye(2), np.eye(2)]), 20)


def show(r, title):
    plt.scatter(y[:, 0], y[:, 1], c=np.argmax(e_step(y, r[0], r[1], r[2]), axis=1), s=7, cmap="brg")
    plt.scatter(r[1][:, 0], r[1][:, 1], c="k", marker="x", s=110, linewidths=3)
    plt.axis("equal")
    plt.title(title)


base = fit(y[0:3])
print("last LL", base[3][-3:])
col = linear_sum_assignment(cdist(mus, base[1]))[1]
with open("table.txt", "w") as f:
    print("class  comp  param  true                        estimated", file=f)
    for k in range(3):
        for name, tr, est in zip(("pi", "mu", "R"), (pi, mus, Rs), base):
            print(f"{k:<7}{col[k]:<6}{name:<7}{str(tr[k].tolist()):<28}{est[col[k]].round(3).tolist()}", file=f)
print("errors", np.count_nonzero(np.argmax(e_step(y, *base[:3]), axis=1) != col[x]))
plt.figure(figsize=(5.5, 4))
show(base, "Hard labels, x = estimated mean")
plt.savefig("hard.png", dpi=62)

plt.figure(figsize=(6.4, 3.8), tight_layout=True)
plt.plot(range(1, 21), [-v for v in base[3][1:]], "k--o", ms=3, label="step 8")
plt.xlabel("iter")
plt.ylabel("cost")
plt.savefig("one_curve.png", dpi=62)
rand = []
for s in range(5):
    idx = np.random.default_rng(s).choice(500, size=3, replace=False)
    rand.append(fit(y[idx]))
    plt.plot(range(1, 21), [-v for v in rand[s][3][1:]], label="s=" + str(s))
    print(s, rand[s][3][-1], x[idx], rand[s][1].round(1).tolist())
plt.legend()
plt.savefig("six_curves.png", dpi=62)
plt.figure(figsize=(8, 8), tight_layout=True)
for s in range(5):
    plt.subplot(3, 2, s + 1)
    show(rand[s], f"s={s}   final cost = {-rand[s][3][-1]:.1f}")
plt.savefig("five.png", dpi=62)
