"""Sets what was found in estimate_order's result beside what should be there."""

import re

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from grader.judging.quantity import Array, Malformed, Quantity, Unreadable, Violation
from grader.lab.functions import MIXTURE, Sizes
from grader.lab.search.reader import ExpectedSearch, gaps, read_search
from grader.lab.search.series import Contents, outline, records
from grader.sandbox.confined.plain import OPAQUE

CHOICE_NAME = re.compile(
    r"(best|opt(imal)?|chosen|selected|estimated)_?(m|k|order)|(m|k|order)_?(hat|best|opt|star)"
)
OTHER_PARAMETERS = re.compile(r"chol|prec|log_?(w|pi)|logit|factor|inv|tril")
ORDER_SHOWN = 3  # whose parameters a report lists


def compare_search(
    contents: Contents, expected: ExpectedSearch, sizes: Sizes, for_values: float, for_parameters: float
) -> list[Quantity]:
    """A certain fault in one part outweighs a doubt about another."""
    comparison = _Comparison(contents, expected, sizes, for_values, for_parameters)
    quantities: list[Quantity] = []
    doubt = None
    for part in (comparison.values, comparison.parameters, comparison.trace):
        try:
            quantities += part()
        except Unreadable as error:
            doubt = doubt or error
        if not all(quantity.agrees for quantity in quantities):
            return quantities
    if doubt:
        raise doubt
    return quantities


def _violation(
    label: str, got: float, expected: float, sentence: str, tolerance: float = 0
) -> list[Quantity]:
    return [Violation(label, np.asarray(got, float), np.asarray(expected, float), tolerance, False, sentence)]


class _Comparison:
    def __init__(
        self,
        contents: Contents,
        expected: ExpectedSearch,
        sizes: Sizes,
        for_values: float,
        for_parameters: float,
    ) -> None:
        self.contents, self.expected, self.sizes = contents, expected, sizes
        self.tolerance, self.for_parameters = for_values, for_parameters
        self.reader = read_search(contents, expected, for_values)

    def _quantity(self, label: str, got: float, expected: float) -> Quantity:
        return Quantity(label, np.asarray(got), np.asarray(expected), self.tolerance, relative=False)

    def values(self) -> list[Quantity]:
        orders, found = self.expected.orders, self.reader.by_order
        if not found:
            return self._without_values()
        if np.isnan(found.values).any():
            missing = orders[int(np.isnan(found.values).argmax())]
            return _violation(
                "orders recorded", len(orders) - 1, len(orders), f"No MDL is labelled with order {missing}."
            )
        pairs = zip(orders, found.values, self.expected.nearest_values(found.values), strict=True)
        each = [self._quantity(f"MDL({M})", got, wanted) for M, got, wanted in pairs]
        return each[::-1] + self._choice(orders[int(found.values.argmin())]) + self._list_of_orders()

    def _list_of_orders(self) -> list[Quantity]:
        """It is optional too. A longer one labels the trace, and a 0 pads a list indexed by order."""
        result, orders = self.contents.result, self.expected.orders
        for name, value in result.items() if isinstance(result, dict) else []:
            is_list = isinstance(value, np.ndarray) and value.ndim == 1 and len(value) <= len(orders) + 2
            if (
                is_list
                and re.fullmatch(r"(?i)orders|ms|m_values", str(name))
                and sorted(value[value > 0]) != orders
            ):
                sentence = f"Its list of orders is not 1 to {len(orders)}."
                return _violation("orders listed", len(value), len(orders), sentence)
        return []

    def _without_values(self) -> list[Quantity]:
        count, wanted = len(self.expected.orders), self.expected.values[:, 0]
        short = self.reader.too_few_orders()
        if short and (self.reader.trace or not self._holds(wanted)):
            sentence = f"It records the MDL of {len(short.values)} orders, not {count}."
            return _violation("orders recorded", len(short.values), count, sentence)
        # A right trace also passes for that of a known mistake which leaves orders out.
        if self.reader.trace and count == self.sizes.M:
            return []  # each order's MDL is the last of its iterations
        raise self._absent("the MDL of each order", wanted)

    def _choice(self, best: int) -> list[Quantity]:
        """The chosen order is optional, but if it is there it must be the one with the least MDL."""
        result = self.contents.result
        fields = result.items() if isinstance(result, dict) else []
        named = [value for name, value in fields if CHOICE_NAME.fullmatch(str(name).lower())]
        # In a bare tuple a whole number may be something else: a size, or the position of the best order.
        innocent = {
            *self.sizes,
            best - 1,
            self.sizes.M - best,
            self.sizes.M - 1,
            self.sizes.M * self.sizes.iterations,
        }
        bare = [item for item in result if type(item) is float] if isinstance(result, list) else []
        chosen = named + [item for item in bare if item in self.expected.orders and item not in innocent]
        return [
            Quantity("the chosen order", np.asarray(value), np.asarray(float(best)), 0, relative=False)
            for value in chosen
            if type(value) is float and value.is_integer()
        ]

    def trace(self) -> list[Quantity]:
        label, expected = "the MDL after an iteration", self.expected
        series = self.reader.likely_trace()
        if not series:
            raise self._absent("the MDL after each iteration", np.array(expected.all_steps))
        values, count = series.values, expected.shortest_trace
        errors = gaps(values, expected.allowed)
        index = int((errors > self.tolerance).argmax() if errors.max() > self.tolerance else errors.argmax())
        got, nearest = values[index], expected.allowed[np.abs(expected.allowed - values[index]).argmin()]
        if series is self.reader.trace:
            return [self._quantity(label, got, nearest)]
        if errors.max() > self.tolerance:
            sentence = (
                f"Entry {index} of the per-iteration MDL is {got:.7g}, a value that the search never takes."
            )
            return _violation(label, got, nearest, sentence, self.tolerance)
        if not count <= len(values) <= expected.longest_trace:
            sentence = f"The per-iteration MDL has {len(values)} values for {count} iterations."
            return _violation("length of the trace", len(values), count, sentence)
        index = self.reader.first_missing(values, expected.all_steps) or 0
        sentence = f"The per-iteration MDL lacks the value after iteration {index + 1} of the search."
        return _violation(label, values[index], expected.all_steps[index], sentence, self.tolerance)

    def _holds(self, values: Array) -> bool:
        return bool(len(values) and gaps(values, np.sort(self.contents.numbers)).max() <= self.tolerance)

    def _absent(self, what: str, values: Array) -> Exception:
        """Missing is a fault. Present but in no recognisable place, or possibly hidden, is not."""
        texts = [(name, leaf) for name, leaf in self.contents.leaves if isinstance(leaf, str)]
        if self._holds(values) or any(name == OPAQUE or re.search(r"\d\.\d", leaf) for name, leaf in texts):
            return Unreadable(f"the grader cannot find {what} in it")
        return Malformed(f"The result, {outline(self.contents.result, brief=True)}, does not hold {what}.")

    def parameters(self) -> list[Quantity]:
        """However they are grouped, a mean is p numbers in a row, and a covariance p²."""
        shown = []
        for name in ("means", "weights", "covariances"):
            wanted = {M: mixture[MIXTURE.index(name)] for M, mixture in self.expected.parameters.items()}
            rows = np.concatenate([part.reshape(len(part), -1) for part in wanted.values()])
            nearest = _nearest_runs(self.contents.numbers, rows)
            for M, expected in wanted.items():
                got, nearest = nearest[: len(expected)].reshape(expected.shape), nearest[len(expected) :]
                quantity = Quantity(f"order {M}'s {name}", got, expected, self.for_parameters)
                if not quantity.agrees:
                    return [self._wrong_parameters(quantity, name)]
                shown += [quantity] * (M == ORDER_SHOWN)
        return self._misfiled() or shown

    def _misfiled(self) -> list[Quantity]:
        """Every number is there, but a mixture's arrays are out of step, or stand under another order."""
        p, keyed, listed = self.sizes.p, {}, []
        for key, record in records(self.contents.result):
            parts = record.values() if isinstance(record, dict) else record
            arrays = [part for part in parts if isinstance(part, np.ndarray)]
            covariances = [array for array in arrays if array.shape[1:] == (p, p)]
            M = len(covariances[0]) if len(covariances) == 1 else 0
            means = [array for array in arrays if array.shape == (M, p)]
            if len(means) != 1 or M not in self.expected.parameters:
                continue
            keyed[key] = M
            listed += [M] * (key is None)
            _, right_means, right_covariances = self.expected.parameters[M]
            order = np.abs(means[0][:, None] - right_means).sum(axis=2).argmin(axis=1)
            is_the_fit = Quantity("", means[0], right_means[order], self.for_parameters).agrees
            beside = Quantity(
                f"order {M}'s covariances, in the order of its means,",
                covariances[0],
                right_covariances[order],
                4 * self.for_parameters,
            )
            is_shuffled = Quantity(
                "", np.sort(covariances[0], axis=0), np.sort(right_covariances, axis=0), self.for_parameters
            ).agrees
            if is_the_fit and is_shuffled and not beside.agrees:
                return [beside]
        if sorted(listed) == self.expected.orders and listed not in self.expected.natural_orders:
            return _violation(
                "second order listed",
                listed[1],
                2,
                f"The orders' parameters are listed out of order: {listed}.",
            )
        keyed.pop(None, None)
        if sorted(keyed.values()) == self.expected.orders and set(keyed) == set(keyed.values()):
            for key, M in keyed.items():
                if key != M:
                    return _violation(
                        "components", M, key or 0, f"The parameters under order {key} have {M} components."
                    )
        return []

    def _wrong_parameters(self, nearest: Quantity, name: str) -> Quantity:
        leaves = self.contents.leaves
        other_form = name != "means" and any(OTHER_PARAMETERS.search(key.lower()) for key, _ in leaves)
        has_arrays = any(np.ndim(leaf) >= 2 for _, leaf in leaves)
        if other_form or (not has_arrays and any(key == OPAQUE for key, _ in leaves)):
            raise Unreadable(f"the grader cannot find {nearest.label} in it")
        sentence = f"The result does not hold {nearest.label} as they are after that order's EM run."
        return Violation(
            f"nearest to {nearest.label}", nearest.got, nearest.expected, nearest.tolerance, True, sentence
        )


def _nearest_runs(numbers: Array, rows: Array) -> Array:
    """For each row, the run of consecutive numbers that is closest to it."""
    windows = sliding_window_view(numbers, rows.shape[1])
    distances = np.zeros((len(rows), len(windows)))
    for column in range(rows.shape[1]):
        distances += np.abs(windows[:, column] - rows[:, column, None])
    return np.asarray(windows[distances.argmin(axis=1)])
