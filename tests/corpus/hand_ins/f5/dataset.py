"""Step 4 data, cached on disk."""
from pathlib import Path

import numpy as np

weights = np.array([0.4, 0.4, 0.2])
means = np.array([(2.0, 2.0), (-2.0, -2.0), (5.5, 2.0)])
covariances = np.array([((1, 0.1), (0.1, 1)), ((1, -0.1), (-0.1, 1)), ((1, 0.2), (0.2, 0.5))])


def get():
    """Return (y, x)."""
    cache = Path("step4.npz")
    if not cache.exists():
        rng = np.random.default_rng(0)
        x = np.searchsorted(weights.cumsum(), rng.random(500))
        candidates = np.stack([rng.multivariate_normal(m, c, 500) for m, c in zip(means, covariances)])
        np.savez(cache, y=candidates[x, np.arange(500)], x=x)
    with np.load(cache) as f:
        return f["y"], f["x"]
