"""The Step 4 data. Seed 0 does not fix it: the draws can be made in six natural ways."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reference.lab6 import Array

NUM_SAMPLES = 500
TRUE_WEIGHTS = np.array([0.4, 0.4, 0.2])
TRUE_MEANS = np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]])
TRUE_COVARIANCES = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])
TRUTH = (TRUE_WEIGHTS, TRUE_MEANS, TRUE_COVARIANCES)

BY_SAMPLE = "all labels, then each sample"
IN_TURN = "label and sample in turn"
BY_CLASS = "all labels, then class by class"
CHOLESKY = "Cholesky"


class Reading(NamedTuple):
    draw_order: str
    sampler: str

    def __str__(self) -> str:
        return f"{self.draw_order}; {self.sampler}"


# The first is the default: it bears out the handout's story, and no SVD sign can change it.
READINGS = [
    Reading(*choice) for choice in product([BY_SAMPLE, IN_TURN, BY_CLASS], [CHOLESKY, "multivariate_normal"])
]


def generate(reading: Reading = READINGS[0]) -> tuple[Array, NDArray[np.int64]]:
    """The samples, shape (500, 2), and their true labels, shape (500,)."""
    rng = np.random.default_rng(0)

    def draw(label: int, count: int = 1) -> Array:
        mean, covariance = TRUE_MEANS[label], TRUE_COVARIANCES[label]
        if reading.sampler == CHOLESKY:
            return np.asarray(mean + rng.standard_normal((count, 2)) @ np.linalg.cholesky(covariance).T)
        return rng.multivariate_normal(mean, covariance, size=count)

    Y = np.empty((NUM_SAMPLES, 2))
    if reading.draw_order == IN_TURN:
        labels = np.empty(NUM_SAMPLES, dtype=np.int64)
        for n in range(NUM_SAMPLES):
            labels[n] = rng.choice(3, p=TRUE_WEIGHTS)
            Y[n] = draw(labels[n])
        return Y, labels

    labels = rng.choice(3, size=NUM_SAMPLES, p=TRUE_WEIGHTS)
    if reading.draw_order == BY_SAMPLE:
        for n, label in enumerate(labels.tolist()):
            Y[n] = draw(label)
    else:
        for label in range(3):
            Y[labels == label] = draw(label, int(np.sum(labels == label)))
    return Y, labels
