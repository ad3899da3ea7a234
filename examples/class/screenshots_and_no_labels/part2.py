import numpy as np
import matplotlib.pyplot as plt
from functions import estimate_order, log_likelihood

y = np.load("y.npy")
vals, params, per_iter = estimate_order(y, 9, y[0:9], 20)
M_hat = np.argmin(vals) + 1
print(np.round(vals, 1), M_hat, log_likelihood(y, *params[2]))

plt.figure(figsize=(7, 3.8), tight_layout=True)
when = np.add.outer(20 * np.arange(9), np.arange(21))
plt.plot(when.ravel()[1:], per_iter.ravel()[1:], "g.-", ms=3)
plt.scatter(when[1:, 0], per_iter[1:, 0], facecolors="none", edgecolors="m", s=70, label="merges")
plt.xlabel("cumulative iter")
plt.ylabel("MDL")
plt.legend()
plt.savefig("mdl_iter.png", dpi=62)

plt.figure(figsize=(6, 3.8), tight_layout=True)
plt.plot(range(1, 10), vals, "go-")
plt.text(M_hat - 0.2, min(vals) + 35, f"M_hat={M_hat}")
plt.xlabel("M")
plt.ylabel("MDL(M)")
plt.savefig("mdl_M.png", dpi=62)
