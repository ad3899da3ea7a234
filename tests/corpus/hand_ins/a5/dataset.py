"""Step 4 data, cached as a csv with columns y1, y2, label."""
from pathlib import Path

import numpy as np

W = np.array([0.4, 0.4, 0.2])
MEANS = np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]])
COVS = np.array([[[1.0, 0.1], [0.1, 1.0]], [[1.0, -0.1], [-0.1, 1.0]], [[1.0, 0.2], [0.2, 0.5]]])
CACHE = Path(__file__).with_name("step4.csv")


def load():
    """Return (y, x)."""
    if not CACHE.exists():
        rng = np.random.default_rng(0)
        rows = []
        for _ in range(500):
            label = int(np.searchsorted(np.cumsum(W), rng.random()))
            rows.append([*(MEANS[label] + np.linalg.cholesky(COVS[label]) @ rng.normal(size=2)), label])
        np.savetxt(CACHE, rows, delimiter=",")
    table = np.loadtxt(CACHE, delimiter=",")
    return table[:, :2], table[:, 2].astype(int)
