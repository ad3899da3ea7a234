"""Judges estimate_order's result, whose structure is the student's own, by finding the values in it."""

import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from grader.checks.lab import MIXTURE, Sizes
from grader.checks.quantity import Array, Malformed, Quantity, Unreadable, Violation, is_numeric
from grader.checks.series import EVERY, Series, all_series, leaves, outline
from grader.sandbox.confined.plain import OPAQUE

MAX_NUMBERS = 300_000
NOT_THE_MDL = re.compile(
    r"lik|^ll|_ll|nll|log|cost|pen|merg|dist|time|sec|bic|aic|weight|^pi|mean|^mu|cov|delta"
)
ORDER_NAME = re.compile(r"[mk]s?|(model_|all_)?orders?|[mk]_?(values|vals|list)|n(um)?_(components|clusters)")
CHOICE_NAME = re.compile(
    r"(best|opt(imal)?|chosen|selected|estimated)_?(m|k|order)|(m|k|order)_?(hat|best|opt|star)"
)
OTHER_PARAMETERS = re.compile(r"chol|prec|log_?(w|pi)|logit|factor|inv|tril")


@dataclass
class ExpectedSearch:
    """Each dict is keyed by order, from the highest down."""

    parameters: dict[int, list[Array]]
    values: dict[int, Array]  # the acceptable values of the order's MDL
    steps: dict[int, Array]  # the values that the trace must hold, in this order
    extras: Array  # values that it may hold besides
    shortest_trace: int
    longest_trace: int

    @classmethod
    def exactly(cls, values: dict[int, float], parameters: dict[int, Any], traces: dict[int, Any]) -> Self:
        count = sum(len(trace) - 1 for trace in traces.values())
        return cls(
            parameters,
            {M: np.array([value]) for M, value in values.items()},
            {M: np.array(trace[1:]) for M, trace in traces.items()},
            np.array([*(trace[0] for trace in traces.values()), *values.values()]),
            count,
            count + 3 * len(traces),
        )

    @property
    def largest_value(self) -> float:
        return max(float(np.abs(values).min()) for values in self.values.values())


class SearchReader:
    def __init__(self, result: Any, expected: ExpectedSearch, sizes: Sizes, tolerance: float) -> None:
        self.result, self.expected, self.sizes, self.tolerance = result, expected, sizes, tolerance
        self.orders = sorted(expected.values)
        self.leaves = list(leaves(result))
        self.series = [series for series in all_series(result, 2, sizes.N) if len(series.values)]
        self.measured = [series for series in self.series if not series.is_whole_numbers]
        self.steps_down = np.concatenate(list(expected.steps.values()))
        self.allowed = np.sort(np.concatenate([self.steps_down, expected.extras]))
        # A lower function that returns whole numbers makes the MDL one too.
        if any((values == np.round(values)).any() for values in expected.values.values()):
            self.measured = self.series
        by_length = sorted(self.measured, key=lambda series: len(series.values))
        self.trace = next(filter(self._is_right_trace, by_length), None)

    def _gaps(self, values: Array, pool: Array) -> Array:
        """Each value's distance from the nearest in a sorted pool."""
        above = np.searchsorted(pool, values).clip(1, len(pool) - 1)
        return np.asarray(np.minimum(np.abs(values - pool[above]), np.abs(values - pool[above - 1])))

    def _is_right_trace(self, series: Series) -> bool:
        values = series.values
        return (
            self.expected.shortest_trace <= len(values) <= self.expected.longest_trace
            and self._gaps(values, self.allowed).max() <= self.tolerance
            and all(self._first_missing(values, steps) is None for steps in self.expected.steps.values())
        )

    def _first_missing(self, values: Array, steps: Array) -> int | None:
        remaining = iter(values.tolist())
        for index, step in enumerate(steps.tolist()):
            if not any(abs(value - step) <= self.tolerance for value in remaining):
                return index
        return None

    def likely_trace(self) -> Series | None:
        """The series that the student most likely meant as the trace, right or wrong."""
        count, typical = self.expected.shortest_trace, np.median(np.abs(self.allowed))

        def oddness(series: Series) -> float:
            size = np.median(np.abs(series.values))
            return float(abs(np.log(size / typical)) + abs(np.log(len(series.values) / count)))

        long_enough = [s for s in self.measured if len(s.values) >= max(count // 2, 2)]
        named = [s for s in long_enough if "mdl" in s.name and len(s.values) > len(self.orders)]
        return self.trace or min(
            named or [s for s in long_enough if oddness(s) < 1], key=oddness, default=None
        )

    def mdl_by_order(self) -> tuple[Series, Array] | None:
        """The series that holds one MDL for each order, and its values from order 1 up."""
        candidates = [
            (series, values)
            for series in self.measured
            if len(series.values) == len(self.orders) and not self._is_part_of_trace(series)
            for values in self._arrangements(series)
        ]
        right = [pair for pair in candidates if self._mdl_quantity(pair[1]).agrees]
        named = [
            pair for pair in candidates if "mdl" in pair[0].name and not NOT_THE_MDL.search(pair[0].name)
        ]
        unnamed = [
            (series, values)
            for series, values in candidates
            if not NOT_THE_MDL.search(series.name)
            and np.abs(values).min() > self.expected.largest_value / 5
            and not self._is_parameters(series)
        ]
        wanted = np.array([self.expected.values[M][0] for M in self.orders])
        return min(right or named or unnamed, key=lambda pair: np.abs(pair[1] - wanted).sum(), default=None)

    def _is_parameters(self, series: Series) -> bool:
        pool = np.concatenate([part.ravel() for fit in self.expected.parameters.values() for part in fit])
        return bool(self._gaps(series.values, np.sort(pool)).max() < 1e-3 * np.abs(pool).max())

    def _is_part_of_trace(self, series: Series) -> bool:
        return bool(self.trace and series.overlaps(self.trace) and len(self.trace.values) > len(self.orders))

    def _arrangements(self, series: Series) -> list[Array]:
        """Keys, or an order stored in the same records, fix which value is whose. Else any natural order."""
        labels: Any = series.labels if None not in series.labels else []
        for sibling in [] if labels or series.column or EVERY not in series.path[:-1] else self.series:
            beside = sibling.path[:-1] == series.path[:-1] and len(sibling.values) == len(series.values)
            if beside and ORDER_NAME.fullmatch(str(sibling.path[-1]).lower()):
                labels = sibling.values.tolist()
        if not labels:
            ranks = np.argsort(np.argsort([self.expected.values[M][0] for M in self.orders]))
            best_first = [series.values[ranks]] * bool((np.diff(series.values) >= 0).all())
            return [series.values, series.values[::-1], *best_first]
        if sorted(labels) != self.orders:
            by_label = dict(zip(labels, series.values, strict=True))
            return [np.array([by_label.get(M, np.nan) for M in self.orders])]
        return [series.values[np.argsort(labels)]]

    def _mdl_quantity(self, values: Array) -> Quantity:
        options = [self.expected.values[M] for M in self.orders]
        nearest = [
            choices[np.abs(choices - value).argmin()] for choices, value in zip(options, values, strict=True)
        ]
        return Quantity("MDL", values, np.array(nearest), self.tolerance, relative=False)

    def value_quantities(self) -> list[Quantity]:
        found = self.mdl_by_order()
        if not found:
            if self.trace and not self._short_mdl_series():
                return []  # each order's MDL is the last of its iterations
            if short := self._short_mdl_series():
                count = len(short.values)
                return [
                    _count(
                        "orders recorded",
                        count,
                        len(self.orders),
                        f"It records the MDL of {count} orders, not {len(self.orders)}.",
                    )
                ]
            raise self._absent(
                "the MDL of each order", np.array([v[0] for v in self.expected.values.values()])
            )
        whole = self._mdl_quantity(found[1])
        each = [
            Quantity(f"MDL({M})", np.asarray(got), np.asarray(wanted), self.tolerance, relative=False)
            for M, got, wanted in zip(self.orders, whole.got, whole.expected, strict=True)
        ]
        for quantity, M in zip(each, self.orders, strict=True):
            if np.isnan(quantity.got):
                return [
                    _count("orders recorded", len(each) - 1, len(each), f"No MDL is labelled with order {M}.")
                ]
        return each[::-1] + self._choice(whole)

    def _short_mdl_series(self) -> Series | None:
        """The MDL of each order, but for too few orders."""
        values = np.sort(np.concatenate(list(self.expected.values.values())))
        if not self.trace and self._gaps(values, np.sort(self._numbers())).max() <= self.tolerance:
            return None  # all are there, in some layout that hides them
        for series in self.measured:
            own = not self._is_part_of_trace(series) and not NOT_THE_MDL.search(series.name)
            fewer = (
                len(series.values) < len(self.orders) and series.path.count(EVERY) + (not series.labels) >= 1
            )
            if own and fewer and (self._gaps(series.values, values) <= self.tolerance).all():
                return series if not self.trace or "mdl" in series.name else None
        return None

    def _choice(self, mdl: Quantity) -> list[Quantity]:
        """The chosen order is optional, but if it is there it must be the one with the least MDL."""
        best = self.orders[int(mdl.got.argmin())]
        fields = self.result.items() if isinstance(self.result, dict) else []
        named = [value for name, value in fields if CHOICE_NAME.fullmatch(str(name).lower())]
        # In a bare tuple a whole number may be something else: a size, or the position of the best order.
        innocent = {*self.sizes, best - 1, self.sizes.M - best}
        bare = [item for item in self.result if type(item) is float] if isinstance(self.result, list) else []
        chosen = named + [item for item in bare if item in self.orders and item not in innocent]
        return [
            Quantity("the chosen order", np.asarray(value), np.asarray(float(best)), 0, relative=False)
            for value in chosen
            if type(value) is float
        ]

    def trace_quantity(self) -> Quantity:
        label, count = "the MDL after an iteration", self.expected.shortest_trace
        series = self.likely_trace()
        if not series:
            raise self._absent("the MDL after each iteration", self.steps_down)
        gaps = self._gaps(series.values, self.allowed)
        got = series.values[gaps.argmax()]
        if series is self.trace:
            return Quantity(label, np.asarray(got), self._nearest(got), self.tolerance, relative=False)
        if gaps.max() > self.tolerance:
            index = int((gaps > self.tolerance).argmax())
            got = series.values[index]
            sentence = (
                f"Entry {index} of the per-iteration MDL is {got:.7g}, a value that the search never takes."
            )
            return Violation(label, np.asarray(got), self._nearest(got), self.tolerance, False, sentence)
        length = len(series.values)
        if not count <= length <= self.expected.longest_trace:
            return _count(
                "length of the trace",
                length,
                count,
                f"The per-iteration MDL has {length} values for {count} iterations.",
            )
        index = self._first_missing(series.values, self.steps_down) or 0
        sentence = f"The per-iteration MDL lacks the value after iteration {index + 1} of the search."
        return Violation(
            label,
            np.asarray(series.values[index]),
            np.asarray(self.steps_down[index]),
            self.tolerance,
            False,
            sentence,
        )

    def _nearest(self, value: float) -> Array:
        return np.asarray(self.allowed[np.abs(self.allowed - value).argmin()])

    def _numbers(self) -> Array:
        parts = [
            np.ravel(leaf)
            for _, leaf in self.leaves
            if is_numeric(leaf) and np.shape(leaf)[:1] != (self.sizes.N,)
        ]
        if sum(map(len, parts)) > MAX_NUMBERS:
            raise Unreadable("it is too large to search")
        return np.nan_to_num(np.concatenate([*parts, np.zeros(self.sizes.p**2)]), nan=1e300)

    def _absent(self, what: str, values: Array) -> Exception:
        """Missing is a fault. Present but in no recognisable place, or possibly hidden, is not."""
        scattered = len(values) and self._gaps(values, np.sort(self._numbers())).max() <= self.tolerance
        hidden = any(
            name == OPAQUE or (isinstance(leaf, str) and re.search(r"\d\.\d", leaf))
            for name, leaf in self.leaves
        )
        if scattered or hidden:
            return Unreadable(f"the grader cannot find {what} in it")
        return Malformed(f"The result, {outline(self.result, brief=True)}, does not hold {what}.")

    def parameter_quantities(self, tolerance: float) -> list[Quantity]:
        """However they are grouped, a mean is p numbers in a row, and a covariance p²."""
        numbers, quantities = self._numbers(), []
        for index, name in sorted(enumerate(MIXTURE), key=lambda item: item[1] != "means"):
            wanted = {M: mixture[index] for M, mixture in self.expected.parameters.items()}
            windows = sliding_window_view(numbers, next(iter(wanted.values()))[0].size)
            for M, expected in wanted.items():
                rows = expected.reshape(len(expected), 1, -1)
                got = windows[np.abs(windows - rows).sum(axis=2).argmin(axis=1)].reshape(expected.shape)
                quantity = Quantity(f"order {M}'s {name}", got, expected, tolerance)
                if not quantity.agrees:
                    return [self._wrong_parameters(quantity, name)]
                if M == self.orders[min(2, len(self.orders) - 1)]:
                    quantities.append(quantity)
        return quantities

    def _wrong_parameters(self, nearest: Quantity, name: str) -> Quantity:
        other_form = name != "means" and any(OTHER_PARAMETERS.search(key.lower()) for key, _ in self.leaves)
        has_arrays = any(np.ndim(leaf) >= 2 for _, leaf in self.leaves)
        if other_form or (not has_arrays and any(key == OPAQUE for key, _ in self.leaves)):
            raise Unreadable(f"the grader cannot find {nearest.label} in it")
        sentence = f"The result does not hold {nearest.label} as they are after that order's EM run."
        return Violation(
            f"nearest to {nearest.label}", nearest.got, nearest.expected, nearest.tolerance, True, sentence
        )


def _count(label: str, got: int, expected: int, sentence: str) -> Violation:
    return Violation(label, np.asarray(float(got)), np.asarray(float(expected)), 0, False, sentence)


def compare_search(
    result: Any, expected: ExpectedSearch, sizes: Sizes, for_values: float, for_parameters: float
) -> list[Quantity]:
    reader = SearchReader(result, expected, sizes, for_values)
    quantities: list[Quantity] = []
    doubt = None
    for part in (
        reader.value_quantities,
        lambda: reader.parameter_quantities(for_parameters),
        lambda: [reader.trace_quantity()],
    ):
        try:
            quantities += part()
        except Unreadable as error:
            doubt = doubt or error
        if not all(quantity.agrees for quantity in quantities):
            return quantities
    if doubt:
        raise doubt
    return quantities
