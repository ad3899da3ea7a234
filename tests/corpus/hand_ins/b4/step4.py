import numpy as np
import matplotlib.pyplot as plt

pi = [0.4, 0.4, 0.2]
mus = [[2, 2], [-2, -2], [5.5, 2]]
Rs = [[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]]

rng = np.random.default_rng(0)
x = rng.choice([0, 1, 2], size=500, p=pi)
y = np.empty((500, 2))
plt.figure(figsize=(5.5, 4))
for k in range(3):
    y[x == k] = rng.multivariate_normal(mus[k], Rs[k], size=np.sum(x == k))
    plt.scatter(y[x == k, 0], y[x == k, 1], s=10, label="x = " + str(k))
np.save("y.npy", y)
np.save("x.npy", x)
np.savez("true_params.npz", pi=pi, mus=mus, Rs=Rs)
plt.axis("equal")
plt.legend()
plt.title("Generated data")
plt.savefig("gen.png", dpi=62)
