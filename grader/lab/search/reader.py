"""What a search should return."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from grader.judging.quantity import Array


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
        extras = [*(trace[0] for trace in traces.values()), *values.values()]
        return cls(
            parameters,
            np.array([[values[M]] for M in sorted(values)]),
            steps,
            extras,
            count,
            count + 3 * len(traces),
        )

    @cached_property
    def orders(self) -> list[int]:
        return sorted(self.parameters)

    @cached_property
    def scale(self) -> float:
        return float(np.abs(self.values).min(axis=1).max())

    @cached_property
    def allowed(self) -> Array:
        """Every value that the trace may hold, sorted."""
        return np.sort(np.concatenate([*self.steps, self.extras]))

    @cached_property
    def natural_listings(self) -> list[list[int]]:
        """The orders from the highest down, from the lowest up, and best first."""
        ranked = [self.orders[index] for index in np.argsort(self.values[:, 0])]
        return [self.orders[::-1], self.orders, ranked]

    def steps_in(self, listing: list[int]) -> list[float]:
        steps = dict(zip(self.parameters, self.steps, strict=False))
        return [value for M in listing for value in steps.get(M, [])]

    def nearest_values(self, got: Array) -> Array:
        """Of each order's acceptable values, the one nearest to the student's."""
        return np.asarray(self.values[np.arange(len(got)), np.abs(self.values - got[:, None]).argmin(axis=1)])
