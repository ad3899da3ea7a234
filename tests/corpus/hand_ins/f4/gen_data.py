import numpy as np

rng = np.random.default_rng(0)
pis = np.array([0.4, 0.4, 0.2])
mus = np.array([[2, 2], [-2, -2], [5.5, 2]])
Rs = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])

labels = rng.choice(3, size=500, p=pis)
pts = np.empty((500, 2))
for c in range(3):
    mask = labels == c
    pts[mask] = rng.multivariate_normal(mus[c], Rs[c], size=mask.sum())
np.savez("gmm.npz", pts=pts, labels=labels, pis=pis, mus=mus, Rs=Rs)
print(np.bincount(labels))
