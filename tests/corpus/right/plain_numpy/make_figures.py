import matplotlib.pyplot as plt
import numpy as np

from lab6 import estimate_order

y = np.load("data.npz")["y"]
scores, params, trace = estimate_order(y, 9, y[:9], 20)
fig, (left, right) = plt.subplots(1, 2)
left.plot(range(1, len(trace) + 1), trace)
right.plot(list(scores), list(scores.values()), "o-")
fig.savefig("mdl.png")
