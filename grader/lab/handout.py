"""What the key knows of the handout: the true parameters, and the six usual draws of Step 4."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from grader.judging.key import Key
from grader.judging.quantity import Array
from grader.lab.experiments import Data, Experiments, experiments_from


class Reading(NamedTuple):
    name: str
    Y: Array
    data: Data
    experiments: Experiments


class Handout(NamedTuple):
    truth: list[Array]  # the weights, means and covariances
    readings: list[Reading]  # the checks of the code use the first

    @property
    def shape(self) -> tuple[int, ...]:
        return self.readings[0].Y.shape

    def reading_of(self, Y: Array, within: float) -> Reading | None:
        if Y.shape != self.shape:
            return None
        return next((reading for reading in self.readings if np.abs(Y - reading.Y).max() < within), None)


@lru_cache(2)
def handout_of(key: Key) -> Handout:
    readings = [
        Reading(
            stored["name"],
            stored["Y"],
            Data(stored["Y"].tolist(), stored["labels"], number),
            experiments_from(stored["experiments"]),
        )
        for number, stored in enumerate(key.handout["readings"], 1)
    ]
    return Handout(key.handout["truth"], readings)
