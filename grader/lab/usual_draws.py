"""The six usual draws of the Step 4 data, one for each way of reading that step, as the key holds them."""

from functools import cached_property, lru_cache

import numpy as np

from grader.judging.key import Key
from grader.judging.quantity import Array
from grader.lab.experiments import Data, Experiments, experiments_from


class UsualDraw:
    """Most classes use few of the six, so each is fetched from the key only when it is asked for."""

    def __init__(self, key: Key, reading: int, name: str) -> None:
        self._key, self.reading, self.name = key, reading, name

    @cached_property
    def data(self) -> Data:
        stored = self._key.part(f"reading{self.reading}.draw")
        return Data(stored["Y"].tolist(), stored["labels"], self.reading)

    @cached_property
    def Y(self) -> Array:
        return np.array(self.data.Y)

    @cached_property
    def experiments(self) -> Experiments:
        return experiments_from(self._key.part(f"reading{self.reading}.experiments"))


@lru_cache(2)
def usual_draws(key: Key) -> list[UsualDraw]:
    """The checks of the code use the first."""
    names = key.part("handout")["readings"]
    return [UsualDraw(key, reading, name) for reading, name in enumerate(names, 1)]


def matching_draw(key: Key, Y: Array, within: float) -> UsualDraw | None:
    for draw in usual_draws(key):
        if Y.shape == draw.Y.shape and np.abs(Y - draw.Y).max() < within:
            return draw
    return None
