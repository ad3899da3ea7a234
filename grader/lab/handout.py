"""What the key knows of the handout: the true parameters, and the six usual draws of Step 4."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from grader.judging.key import Key
from grader.judging.quantity import Array
from grader.lab.experiments import Data, Experiments, experiments_from


class Reading:
    """Most classes use few of the six, so each is fetched from the key only when it is asked for."""

    def __init__(self, key: Key, number: int, name: str) -> None:
        self._key, self._number, self.name = key, number, name

    @cached_property
    def data(self) -> Data:
        stored = self._key.part(f"reading{self._number}.draw")
        return Data(stored["Y"].tolist(), stored["labels"], self._number)

    @cached_property
    def Y(self) -> Array:
        return np.array(self.data.Y)

    @cached_property
    def experiments(self) -> Experiments:
        return experiments_from(self._key.part(f"reading{self._number}.experiments"))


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
    stored = key.part("handout")
    readings = [Reading(key, number, name) for number, name in enumerate(stored["readings"], 1)]
    return Handout(stored["truth"], readings)
