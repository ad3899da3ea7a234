"""Step 4: draw the data set and write it to disk."""
import argparse

import numpy as np

TRUTH = (
    np.array([0.4, 0.4, 0.2]),
    np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]]),
    np.array([[[1.0, 0.1], [0.1, 1.0]], [[1.0, -0.1], [-0.1, 1.0]], [[1.0, 0.2], [0.2, 0.5]]]),
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", default="mixture.npz")
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    labels = rng.choice(3, 500, p=TRUTH[0])
    noise = rng.standard_normal((500, 2, 1))
    points = TRUTH[1][labels] + (np.linalg.cholesky(TRUTH[2])[labels] @ noise)[..., 0]
    np.savez(args.out, points=points, labels=labels)
