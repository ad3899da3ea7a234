import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "src"))
import gmm_core  # noqa: E402


class Checks(unittest.TestCase):
    def setUp(self):
        self.Y = np.random.default_rng(1).normal(size=(60, 2))
        self.theta = np.array([0.5, 0.5]), self.Y[:2], np.array([np.eye(2)] * 2)

    def test_rows_add_to_one(self):
        np.testing.assert_allclose(gmm_core.e_step(100 * self.Y, *self.theta).sum(1), 1)

    def test_monotone(self):
        self.assertGreater(np.diff(gmm_core.run_em(self.Y, *self.theta, 10)[3]).min(), -1e-8)


if __name__ == "__main__":
    unittest.main()
