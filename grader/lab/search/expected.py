"""What a search should return."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from grader.judging.quantity import Array

MAX_EXTRA_POINTS = 3  # in the trace of one order: its start, its merge, and its last value again


@dataclass
class ExpectedSearch:
    parameters: dict[int, list[Array]]  # by order, from the highest down
    values: Array  # a row for each order, from the lowest up: the acceptable values of its MDL
    steps: list[list[float]]  # for each order, from the highest down: what the trace must hold, in this order
    extras: list[float]  # what it may hold besides
    shortest_trace: int
    longest_trace: int

    @classmethod
    def exactly(cls, values: dict[int, float], parameters: dict[int, Any], traces: dict[int, Any]) -> Self:
        steps = [list(trace[1:]) for trace in traces.values()]
        count = sum(map(len, steps))
        return cls(
            parameters=parameters,
            values=np.array([[values[M]] for M in sorted(values)]),
            steps=steps,
            extras=[*(trace[0] for trace in traces.values()), *values.values()],
            shortest_trace=count,
            longest_trace=count + MAX_EXTRA_POINTS * len(traces),
        )

    @cached_property
    def orders(self) -> list[int]:
        return sorted(self.parameters)

    @property
    def plain_values(self) -> Array:
        """The first of each order's acceptable values, which is what `mdl` gives."""
        return self.values[:, 0]

    @cached_property
    def scale(self) -> float:
        return float(np.abs(self.values).min(axis=1).max())

    @cached_property
    def allowed(self) -> Array:
        """Every value that the trace may hold, sorted."""
        return np.sort(np.concatenate([*self.steps, self.extras]))

    @cached_property
    def best_first(self) -> list[int]:
        return [self.orders[index] for index in np.argsort(self.plain_values)]

    @property
    def highest_first(self) -> list[int]:
        return self.orders[::-1]

    @property
    def natural_listings(self) -> list[list[int]]:
        return [self.highest_first, self.orders, self.best_first]

    def steps_in(self, listing: list[int]) -> list[float]:
        steps = dict(zip(self.parameters, self.steps, strict=False))
        return [value for M in listing for value in steps.get(M, [])]

    def nearest_values(self, got: Array) -> Array:
        """Of each order's acceptable values, the one nearest to the student's."""
        nearest = np.abs(self.values - got[:, None]).argmin(axis=1)
        return np.asarray(self.values[np.arange(len(got)), nearest])
