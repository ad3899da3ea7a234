"""The peer: the handout's six checks and nothing more, with no sandbox, specifications or report.

Run in a submission's folder: as a script for gradescope-utils, or by pytest. DATA names the Step 4 data.
"""

import os
import sys
import unittest
from importlib import import_module

import numpy as np

sys.path.insert(0, os.getcwd())
lab6 = import_module("lab6")
Y, LABELS = np.load(os.environ["DATA"]).values()
WEIGHTS, COVARIANCES = np.full(3, 1 / 3), np.array([np.eye(2)] * 3)
FINAL_COSTS = [1846.589, 1846.617, 1912.810, 1846.473, 1911.323, 1912.938]


class TestHandout(unittest.TestCase):
    def test_rows_sum_to_one(self) -> None:
        P = lab6.e_step(np.vstack([Y, [500, 500]]), WEIGHTS, Y[:3], COVARIANCES)
        np.testing.assert_allclose(P.sum(axis=1), 1)

    def test_hard_labels(self) -> None:
        weights, means, covariances = lab6.m_step(Y, np.eye(3)[LABELS])
        for m in range(3):
            own = Y[m == LABELS]
            np.testing.assert_allclose(weights[m], len(own) / len(Y))
            np.testing.assert_allclose(means[m], own.mean(axis=0))
            np.testing.assert_allclose(covariances[m], np.cov(own.T, bias=True), atol=1e-5)

    def test_single_gaussian(self) -> None:
        value = lab6.log_likelihood(Y, np.ones(1), np.zeros((1, 2)), COVARIANCES[:1])
        np.testing.assert_allclose(value, -0.5 * (Y**2).sum() - len(Y) * np.log(2 * np.pi))

    def test_never_decreases(self) -> None:
        history = lab6.run_em(Y, WEIGHTS, np.array([[2, 2], [-2, -2], [5.5, 2]]), COVARIANCES, 20)[3]
        self.assertGreater(np.diff(history).min(), -1e-6)

    def test_six_starts(self) -> None:
        starts = [Y[:3], *(Y[np.random.default_rng(s).choice(500, 3, replace=False)] for s in range(5))]
        costs = [-lab6.run_em(Y, WEIGHTS, means, COVARIANCES, 20)[3][-1] for means in starts]
        np.testing.assert_allclose(costs, FINAL_COSTS, atol=0.01)

    def test_order_search(self) -> None:
        values = lab6.estimate_order(Y, 9, Y[:9], 20)[0]
        self.assertAlmostEqual(values[3], 1905.19, delta=0.01)


if __name__ == "__main__":
    runner = import_module("gradescope_utils.autograder_utils.json_test_runner").JSONTestRunner
    runner().run(unittest.defaultTestLoader.loadTestsFromTestCase(TestHandout))
