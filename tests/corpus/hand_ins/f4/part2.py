import matplotlib.pyplot as plt
import numpy as np

from gmm_funcs import estimate_order, log_likelihood

pts = np.load("gmm.npz")["pts"]
plt.style.use("ggplot")
mdls, params, curve = estimate_order(pts, 9, pts[:9], 20)
Mhat = min(mdls, key=mdls.get)
print(mdls, Mhat, -log_likelihood(pts, *params[3]))
print("after merges", np.round(curve[20::21], 1))

its = [i + 1 - (i + 1) // 21 for i in range(len(curve))]
plt.plot(its, curve)
plt.plot(its[20::21], curve[20::21], "k^", label="merge")
plt.legend()
plt.xlabel("iterations so far")
plt.ylabel("MDL")
plt.savefig("mdl_iter.png", dpi=62)

plt.figure()
plt.plot(list(mdls), list(mdls.values()), marker="o")
plt.text(Mhat, mdls[Mhat] + 35, "Mhat=%d" % Mhat, ha="center")
plt.xlabel("M")
plt.ylabel("MDL")
plt.savefig("mdl_M.png", dpi=62)
