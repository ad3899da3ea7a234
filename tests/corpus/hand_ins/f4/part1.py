from itertools import permutations

import matplotlib.pyplot as plt
import numpy as np

from gmm_funcs import e_step, log_likelihood, m_step, run_em

d = np.load("gmm.npz")
pts, labels, pis, mus, Rs = d["pts"], d["labels"], d["pis"], d["mus"], d["Rs"]
plt.style.use("ggplot")


def show(lab, centers, title, fname):
    plt.figure(figsize=(5.4, 4))
    for c in range(3):
        plt.scatter(pts[lab == c, 0], pts[lab == c, 1], s=10, label="cluster %d" % c)
    if centers is not None:
        plt.scatter(centers[:, 0], centers[:, 1], c="k", marker="D", label="est. mean")
    plt.axis("equal")
    plt.legend()
    plt.title(title)
    plt.savefig(fname, dpi=62)
    plt.close()


show(labels, None, "ground truth", "true.png")

# tests
post = e_step(np.append(pts, [[250, 250]], 0), pis, mus, Rs)
print("test1", np.max(np.abs(post.sum(1) - 1)), post[-1])
w, m, C = m_step(pts, np.identity(3)[labels])
for c in range(3):
    sub = pts[labels == c]
    print("test2", abs(w[c] - len(sub) / 500), abs(m[c] - sub.mean(0)).max(), abs(C[c] - np.cov(sub.T, bias=1)).max())
byhand = sum(-np.log(2 * np.pi) - np.log(np.linalg.det(Rs[1])) / 2
             - (v - mus[1]) @ np.linalg.solve(Rs[1], v - mus[1]) / 2 for v in pts)
print("test3", log_likelihood(pts, [1.0], mus[[1]], Rs[[1]]), byhand)
w, m, C, hist = run_em(pts, pis, mus, Rs, 20)
print("test4", min(np.diff(hist)), abs(w - pis).max(), abs(m - mus).max(), abs(C - Rs).max())

# step 8
third, eyes = np.ones(3) / 3, np.array([np.eye(2) for _ in range(3)])
w, m, C, hist8 = run_em(pts, third, pts[:3], eyes, 20)
print(np.round(hist8, 3))
plt.plot(range(1, 21), np.negative(hist8), marker=".")
plt.xlabel("iteration")
plt.ylabel("-log p(y)")
plt.savefig("step8.png", dpi=62)
plt.close()
match = sorted(map(list, permutations([0, 1, 2])), key=lambda a: np.linalg.norm(m[a] - mus, axis=1).sum())[0]
print(match, w[match].round(3), m[match].round(3).tolist(), C[match].round(3).tolist())
guess = e_step(pts, w, m, C)[:, match].argmax(1)
print("err", np.mean(guess != labels))
show(guess, m, "EM hard labels", "hard.png")

# step 9
allhist = [hist8]
for s in range(5):
    idx = np.random.default_rng(s).choice(500, size=3, replace=False)
    w, m, C, hist = run_em(pts, third, pts[idx], eyes, 20)
    allhist.append(hist)
    print(s, -hist[-1], labels[idx], m.round(1).tolist())
    show(e_step(pts, w, m, C).argmax(1), m, "seed %d" % s, "seed%d.png" % s)
plt.plot(range(1, 21), -np.array(allhist).T)
plt.legend(["step 8"] + ["seed %d" % s for s in range(5)])
plt.xlabel("iteration")
plt.ylabel("-log p(y)")
plt.savefig("step9.png", dpi=62)
