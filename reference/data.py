"""The Step 4 data. The seed does not fix it: the draws can be made in six natural ways."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.lab.handout import DATA_SEED, NUM_SAMPLES, TRUE_COVARIANCES, TRUE_MEANS, TRUE_ORDER, TRUE_WEIGHTS
from reference.handout_limits import require_usable_handout
from reference.lab6 import Array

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
    """The samples, shape (N, 2), and their true labels, shape (N,)."""
    require_usable_handout()
    rng = np.random.default_rng(DATA_SEED)

    def draw(label: int, count: int = 1) -> Array:
        mean, covariance = TRUE_MEANS[label], TRUE_COVARIANCES[label]
        if reading.sampler == CHOLESKY:
            return np.asarray(mean + rng.standard_normal((count, 2)) @ np.linalg.cholesky(covariance).T)
        return rng.multivariate_normal(mean, covariance, size=count)

    Y = np.empty((NUM_SAMPLES, 2))
    if reading.draw_order == IN_TURN:
        labels = np.empty(NUM_SAMPLES, dtype=np.int64)
        for n in range(NUM_SAMPLES):
            labels[n] = rng.choice(TRUE_ORDER, p=TRUE_WEIGHTS)
            Y[n] = draw(labels[n])
        return Y, labels

    labels = rng.choice(TRUE_ORDER, size=NUM_SAMPLES, p=TRUE_WEIGHTS)
    if reading.draw_order == BY_SAMPLE:
        for n, label in enumerate(labels.tolist()):
            Y[n] = draw(label)
    else:
        for label in range(TRUE_ORDER):
            Y[labels == label] = draw(label, int(np.sum(labels == label)))
    return Y, labels
