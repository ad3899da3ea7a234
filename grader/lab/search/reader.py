"""Finds the MDL of each order and the per-iteration MDL in a result whose structure is the student's own."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from grader.judging.quantity import Array
from grader.lab.search.series import EVERY, Contents, Series

NOT_THE_MDL = re.compile(
    r"lik|^ll|_ll|nll|log|cost|pen|merg|dist|time|sec|bic|aic|weight|^pi|mean|^mu|cov|delta"
)
ORDER_NAME = re.compile(r"[mk]s?|(model_|all_)?orders?|[mk]_?(values|vals|list)|n(um)?_(components|clusters)")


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
    def all_steps(self) -> list[float]:
        return [value for steps in self.steps for value in steps]

    @cached_property
    def natural_orders(self) -> list[list[int]]:
        """Down, up, and best first."""
        ranked = [self.orders[index] for index in np.argsort(self.values[:, 0])]
        return [self.orders[::-1], self.orders, ranked]

    @cached_property
    def step_sequences(self) -> list[list[float]]:
        steps = dict(zip(self.parameters, self.steps, strict=False))
        return [
            self.all_steps,
            *([x for M in order for x in steps.get(M, [])] for order in self.natural_orders[1:]),
        ]

    @cached_property
    def allowed(self) -> Array:
        return np.sort(self.all_steps + self.extras)

    def nearest_values(self, got: Array) -> Array:
        return np.asarray(self.values[np.arange(len(got)), np.abs(self.values - got[:, None]).argmin(axis=1)])


class ByOrder(NamedTuple):
    values: Array  # from the lowest order up; NaN for an order that no label names
    is_right: bool


def gaps(values: Array, pool: Array) -> Array:
    """Each value's distance from the nearest in a sorted pool."""
    above = np.minimum(np.maximum(np.searchsorted(pool, values), 1), len(pool) - 1)
    return np.asarray(np.minimum(np.abs(values - pool[above]), np.abs(values - pool[above - 1])))


def _extent(series: Series) -> tuple[int, int]:
    return len(series.values), series.path.count(EVERY)


def read_search(contents: Contents, expected: ExpectedSearch, tolerance: float) -> "SearchReader":
    """Slicing every array into rows and columns is slow, and most layouts can be read without it."""
    reader = SearchReader(contents.whole_series, expected, tolerance)
    if reader.trace and reader.by_order and reader.by_order.is_right:
        return reader
    return SearchReader(contents.all_series, expected, tolerance)


class SearchReader:
    def __init__(self, series: list[Series], expected: ExpectedSearch, tolerance: float) -> None:
        self.series, self.expected, self.tolerance = series, expected, tolerance
        # Whole numbers are counters and labels, unless a faulty lower function makes the MDL whole too.
        may_be_whole = (expected.values == np.round(expected.values)).any()
        self.measured = [item for item in series if may_be_whole or not item.is_whole_numbers]
        # The shortest, because gathering a level can join the trace to its neighbours.
        traces = sorted(filter(self._is_right_trace, self.measured), key=_extent)
        self.trace = traces[0] if traces else None
        self._copies_of_trace = [trace for trace in traces if _extent(trace) == _extent(traces[0])]

    def _is_right_trace(self, series: Series) -> bool:
        return (
            self.expected.shortest_trace <= len(series.values) <= self.expected.longest_trace
            and gaps(series.values, self.expected.allowed).max() <= self.tolerance
            and any(
                self.first_missing(series.values, steps) is None for steps in self.expected.step_sequences
            )
        )

    def first_missing(self, values: Array, steps: list[float]) -> int | None:
        remaining = iter(values.tolist())
        for index, step in enumerate(steps):
            if not any(abs(value - step) <= self.tolerance for value in remaining):
                return index
        return None

    def likely_trace(self) -> Series | None:
        """The series that the student most likely meant as the trace, right or wrong."""
        if self.trace:
            return self.trace
        count = max(self.expected.shortest_trace, 1)

        def oddness(series: Series) -> float:
            size = np.abs(series.values).mean()
            return float(abs(np.log(size / self.expected.scale)) + abs(np.log(len(series.values) / count)))

        long_enough = [s for s in self.measured if len(s.values) >= max(count // 2, 2)]
        named = [s for s in long_enough if "mdl" in s.name and len(s.values) > len(self.expected.orders)]
        return min(named or [s for s in long_enough if oddness(s) < 1], key=oddness, default=None)

    @cached_property
    def by_order(self) -> ByOrder | None:
        """The series that the student most likely meant as the MDL of each order, right or wrong."""
        expected = self.expected
        candidates = [
            s for s in self.measured if len(s.values) == len(expected.orders) and not self._is_in_trace(s)
        ]
        plausible = [s for s in candidates if not NOT_THE_MDL.search(s.name)]
        named = [s for s in plausible if "mdl" in s.name]
        large = [s for s in candidates if s in named or np.abs(s.values).max() >= expected.scale / 5]
        for values in (values for series in large for values in self._arrangements(series)):
            if np.abs(values - expected.nearest_values(values)).max() <= self.tolerance:
                return ByOrder(values, True)
        wrong = named or [s for s in large if s in plausible and not self._is_parameters(s)]
        arrangements = [values for series in wrong for values in self._arrangements(series)]
        if not arrangements:
            return None
        return ByOrder(
            min(arrangements, key=lambda values: np.abs(values - expected.values[:, 0]).sum()), False
        )

    def too_few_orders(self) -> Series | None:
        """A series of right MDL values that leaves some orders out."""
        values = np.sort(self.expected.values.ravel())
        for series in self.measured:
            is_own = not self._is_in_trace(series) and not NOT_THE_MDL.search(series.name)
            is_short = len(series.values) < len(self.expected.orders) and (
                not self.trace or "mdl" in series.name
            )
            if is_own and is_short and gaps(series.values, values).max() <= self.tolerance:
                return series
        return None

    def _is_parameters(self, series: Series) -> bool:
        pool = np.concatenate([part.ravel() for fit in self.expected.parameters.values() for part in fit])
        return bool(gaps(series.values, np.sort(pool)).max() < 1e-3 * np.abs(pool).max())

    def _is_in_trace(self, series: Series) -> bool:
        return any(map(series.overlaps, self._copies_of_trace))

    def _lists_the_orders(self, series: Series) -> bool:
        if series.is_slice or not series.path:
            return False
        if isinstance(series.path[-1], int):
            return bool(sorted(series.values) == self.expected.orders)
        return bool(ORDER_NAME.fullmatch(series.path[-1].lower()))

    def _arrangements(self, series: Series) -> list[Array]:
        """Keys, or a list of the orders beside it, fix which value is whose. Else any natural order does."""
        labels: list[Any] = series.labels if None not in series.labels else []
        for sibling in [] if labels or series.is_slice or series.is_padded else self.series:
            beside = sibling.path[:-1] == series.path[:-1] and len(sibling.values) == len(series.values)
            if beside and self._lists_the_orders(sibling):
                labels = sibling.values.tolist()
        if labels:
            by_label = dict(zip(labels, series.values, strict=True))
            return [np.array([by_label.get(M, np.nan) for M in self.expected.orders])]
        ranks = np.argsort(np.argsort(self.expected.values[:, 0]))
        best_first = [series.values[ranks]] * bool((np.diff(series.values) >= 0).all())
        return [series.values, series.values[::-1], *best_first]
