"""Whether samples and labels could have been drawn as Step 4 asks. A large sample is the yardstick."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.judging.quantity import Array
from grader.lab.handout import NUM_SAMPLES, TRUE_COVARIANCES, TRUE_MEANS, TRUE_ORDER, TRUE_WEIGHTS
from grader.lab.phrases import in_words

STANDARD_ERRORS = 5  # a true draw strays this far about once in a million
YARDSTICK_SIZE = 20 * NUM_SAMPLES
ENORMOUS = 1e6
LABEL_ALLOWANCE = 0.12  # by which true labels may name the nearest mean less often than the yardstick's do


class Placed(NamedTuple):
    """Where samples lie among the true components."""

    nearest: NDArray[np.int64]
    distances: Array  # squared Mahalanobis, to the nearest

    @property
    def shares(self) -> Array:
        return np.bincount(self.nearest, minlength=TRUE_ORDER) / len(self.nearest)


class Yardstick(NamedTuple):
    Y: Array
    labels: NDArray[np.int64]
    placed: Placed


def implausibility(Y: Array) -> str:
    """Why these cannot be the Step 4 data, or nothing."""
    if len(Y) != NUM_SAMPLES:
        return f"it has {len(Y)} samples, not {NUM_SAMPLES}"
    if not (np.abs(Y) < ENORMOUS).all():
        return "some of its values are missing or enormous"
    yardstick = _yardstick()
    mean, true_mean = Y.mean(axis=0), TRUE_WEIGHTS @ TRUE_MEANS
    if _strays(mean, true_mean, yardstick.Y.std(axis=0)):
        return f"its mean is {mean.round(2).tolist()}, and the mixture's is {true_mean.round(2).tolist()}"
    own, usual = _placed(Y), yardstick.placed
    if _strays(own.shares, usual.shares, np.sqrt(usual.shares * (1 - usual.shares)).max()):
        shares = own.shares.round(2).tolist()
        return f"its clusters hold {shares} of the samples, not about {TRUE_WEIGHTS.tolist()}"
    if _strays(own.distances.mean(), usual.distances.mean(), usual.distances.std()):
        return (
            f"its samples are not spread about the {in_words(TRUE_ORDER)} means "
            "as the covariances of equation (10) require"
        )
    return ""


def could_be_true_labels(labels: Array, Y: Array) -> bool:
    if labels.shape != (len(Y),) or set(labels.tolist()) != set(range(TRUE_ORDER)):
        return False
    yardstick = _yardstick()
    usual_agreement = np.mean(yardstick.labels == yardstick.placed.nearest)
    return bool(np.mean(labels == _placed(Y).nearest) > usual_agreement - LABEL_ALLOWANCE)


def _strays(average: Array, expected: Array, deviation: Array) -> bool:
    """`deviation` is that of one sample."""
    return bool((np.abs(average - expected) > STANDARD_ERRORS * deviation / np.sqrt(NUM_SAMPLES)).any())


def _placed(Y: Array) -> Placed:
    offsets = Y - TRUE_MEANS[:, None]
    distances = (offsets @ np.linalg.inv(TRUE_COVARIANCES) * offsets).sum(axis=2)
    return Placed(distances.argmin(axis=0), distances.min(axis=0))


@cache
def _yardstick() -> Yardstick:
    rng = np.random.default_rng(1)
    labels = np.repeat(np.arange(TRUE_ORDER), np.round(YARDSTICK_SIZE * TRUE_WEIGHTS).astype(int))
    noise = np.linalg.cholesky(TRUE_COVARIANCES)[labels] @ rng.standard_normal((len(labels), 2, 1))
    Y = TRUE_MEANS[labels] + noise[:, :, 0]
    return Yardstick(Y, labels, _placed(Y))
