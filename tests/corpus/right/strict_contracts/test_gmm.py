import unittest

import numpy as np

import gmm


def log_likelihood(samples):
    """Standard normal value to compare against."""
    return float(-0.5 * (samples ** 2).sum() - 0.5 * samples.size * np.log(2 * np.pi))


class Checks(unittest.TestCase):
    def test_single_gaussian(self):
        Y = np.random.default_rng(0).normal(size=(40, 2))
        self.assertAlmostEqual(gmm.log_likelihood(Y, np.ones(1), np.zeros((1, 2)), np.eye(2)[None]), log_likelihood(Y))

    def test_bad_weights(self):
        with self.assertRaises(ValueError):
            gmm.e_step(np.zeros((4, 1)), np.ones(2), np.zeros((2, 1)), np.ones((2, 1, 1)))


unittest.main()
