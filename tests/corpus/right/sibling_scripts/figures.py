import matplotlib.pyplot as plt
import numpy as np

from lab6 import estimate_order, run_em

y = np.load("samples.npz")["y"]
history = run_em(y, np.ones(3) / 3, y[:3], np.array([np.eye(2)] * 3), 20)[-1]
results, trace = estimate_order(y, 9, y[:9], 20)
fig, ax = plt.subplots(1, 3, figsize=(13, 4))
ax[0].plot(range(1, 21), -np.array(history[1:]))
ax[1].plot(trace)
ax[2].plot(list(results), [r["mdl"] for r in results.values()], "o-")
fig.savefig("figures.png")
plt.show()
