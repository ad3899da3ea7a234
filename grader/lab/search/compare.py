"""Sets the values, mixtures and trace of a parsed search beside what they should be."""

import re
from contextlib import suppress

import numpy as np

from grader.judging.quantity import Array, Malformed, Quantity, Unreadable, Violation
from grader.lab.functions import MIXTURE, Sizes
from grader.lab.search.lines import SMALL, is_linear, meant
from grader.lab.search.mixtures import Part
from grader.lab.search.parse import Named, Series, parse
from grader.lab.search.reader import ExpectedSearch
from grader.lab.search.series import Contents, outline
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
    for part in (comparison.values, comparison.mixtures, comparison.trace, comparison.extras):
        try:
            found = part()
        except Unreadable as error:
            doubt = doubt or error
            continue
        quantities += found
        if not all(quantity.agrees for quantity in found):
            return quantities
    if doubt:
        raise doubt
    return quantities


def _violation(
    label: str, got: float, expected: float, sentence: str, tolerance: float = 0
) -> list[Quantity]:
    return [Violation(label, np.asarray(got, float), np.asarray(expected, float), tolerance, False, sentence)]


def _count_agreeing(quantities: list[Quantity]) -> int:
    return sum(quantity.agrees for quantity in quantities)


def _gaps(values: Array, pool: Array) -> Array:
    """Each value's distance from the nearest in a sorted pool."""
    if not len(pool):
        return np.full(values.shape, np.inf)
    above = np.minimum(np.searchsorted(pool, values), len(pool) - 1)
    return np.asarray(np.minimum(np.abs(values - pool[above]), np.abs(values - pool[above - 1])))


class _Comparison:
    def __init__(
        self,
        contents: Contents,
        expected: ExpectedSearch,
        sizes: Sizes,
        tolerance: float,
        for_parameters: float,
    ) -> None:
        self.contents, self.expected, self.sizes = contents, expected, sizes
        self.tolerance, self.for_parameters = tolerance, for_parameters
        self.search = parse(contents, sizes)
        self.meant = meant(self.search)
        self.right_trace = next(filter(self._is_right_trace, self.search.traces), None)
        trace = self.right_trace or self.meant.trace
        self.by_order = [s for s in self.search.by_order if not trace or s.source is not trace.source]
        self.readings = [(series, got) for series in self.by_order for got in self._readings(series)]
        self.right_values = {series: got for series, got in self.readings if self._agreeing(got).all()}

    def _quantity(self, label: str, got: float, expected: float) -> Quantity:
        return Quantity(label, np.asarray(got), np.asarray(expected), self.tolerance, relative=False)

    def _holds(self, values: Array, tolerance: float) -> bool:
        return bool(values.size and _gaps(values.ravel(), self.contents.numbers).max() <= tolerance)

    def _absent(self, what: str, is_held: bool) -> Exception:
        """Missing is a fault. Present but in no recognisable place, or possibly hidden, is not."""
        texts = [(name, leaf) for name, leaf in self.contents.leaves if isinstance(leaf, str)]
        is_hidden = any(
            leaf != "EnumType" if name == OPAQUE else re.search(r"\d\.\d", leaf) for name, leaf in texts
        )
        if is_held or is_hidden:
            return Unreadable(f"the grader cannot find {what} in it")
        return Malformed(f"The result, {outline(self.contents.result, brief=True)}, does not hold {what}.")

    # The MDL of each order

    def _readings(self, series: Series) -> list[Array]:
        """Its values from the lowest order up, in each way that its rows may be meant."""
        listings = [x for x in self.search.listings(series) if sorted(x) == self.expected.orders]
        if listings and not series.orders and (np.diff(series.values) >= 0).all():
            listings.append(self.expected.natural_listings[-1])
        return [series.values[np.argsort(listing)] for listing in listings]

    def _agreeing(self, got: Array) -> Array:
        return np.asarray(np.abs(got - self.expected.nearest_values(got)) <= self.tolerance)

    def values(self) -> list[Quantity]:
        orders, offered = self.expected.orders, self.meant.values
        if self.right_values:
            return self._each_order(next(iter(self.right_values.values())))
        for series, got in self.readings:
            if series.named is not Named.EXTRA and self._agreeing(got).mean() > 0.5:
                return self._each_order(got)
        if offered in self.by_order and offered and offered.named is not Named.UNKNOWN:
            with suppress(Unreadable):
                return self._wrong_values(offered)
        # A right trace also passes for that of a known mistake which leaves orders out.
        if self.right_trace and len(orders) == self.sizes.M:
            return self._choice(self.expected.values[:, 0])  # each order's MDL is the last of its iterations
        raise self._absent("the MDL of each order", self._holds(self.expected.values[:, 0], self.tolerance))

    def _wrong_values(self, series: Series) -> list[Quantity]:
        orders, count = self.expected.orders, len(series.values)
        if count != len(orders):
            if (
                self.right_trace
                and not _gaps(series.values, np.sort(self.expected.values.ravel())).max() <= self.tolerance
            ):
                raise Unreadable
            sentence = f"It records the MDL of {count} orders, not {len(orders)}."
            return _violation("orders recorded", count, len(orders), sentence)
        if series.orders and (missing := set(orders) - set(series.orders)):
            sentence = f"No MDL is labelled with order {min(missing)}."
            return _violation("orders recorded", count - len(missing), count, sentence)
        drawn = self.meant.lines.by_order
        if list(drawn) == orders:
            return self._each_order(np.array(list(drawn.values())))
        readings = self._readings(series)
        if not readings:
            raise Unreadable
        return self._each_order(readings[0])

    def _each_order(self, got: Array) -> list[Quantity]:
        rows = zip(self.expected.orders, got, self.expected.nearest_values(got), strict=True)
        each = [self._quantity(f"MDL({M})", value, wanted) for M, value, wanted in rows]
        return each[::-1] + self._choice(got) + self._list_of_orders()

    def _list_of_orders(self) -> list[Quantity]:
        """It is optional. A longer one labels the trace, and a 0 pads a list indexed by order."""
        result, orders = self.contents.result, self.expected.orders
        for name, value in result.items() if isinstance(result, dict) else []:
            is_list = isinstance(value, np.ndarray) and value.ndim == 1 and len(value) <= len(orders) + 2
            is_orders = is_list and re.fullmatch(r"(?i)orders|ms|m_values", str(name))
            if is_orders and sorted(value[value > 0]) != orders:
                sentence = f"Its list of orders is not 1 to {len(orders)}."
                return _violation("orders listed", len(value), len(orders), sentence)
        return []

    def _choice(self, values: Array) -> list[Quantity]:
        """The chosen order is optional, but if it is there it must be the one with the least MDL."""
        result, best = self.contents.result, self.expected.orders[int(values.argmin())]
        chosen = []
        if isinstance(result, dict):
            chosen = [value for name, value in result.items() if CHOICE_NAME.fullmatch(str(name).lower())]
        elif isinstance(result, list):
            # In a bare tuple a whole number may be something else: a size, or the position of the best order.
            M = self.sizes.M
            choices = set(self.expected.orders) - {*self.sizes, best - 1, M - best, M - 1}
            chosen = [item for item in result if type(item) is float and item in choices]
        return [
            Quantity("the chosen order", np.asarray(value), np.asarray(float(best)), 0, relative=False)
            for value in chosen
            if type(value) is float and value.is_integer()
        ]

    # The mixtures

    def mixtures(self) -> list[Quantity]:
        """Components may come in any order, but in the same one in the weights, means and covariances."""
        mixtures = self.search.mixtures
        if not mixtures.means:
            raise self._no_mixtures()
        options = [(means, self._mixtures_with(means)) for means in mixtures.means]
        means, best = max(options, key=lambda option: _count_agreeing(option[1]))
        wrong = [quantity for quantity in best if not quantity.agrees]
        if wrong and self._has_other_form() and not wrong[0].label.endswith("means"):
            raise Unreadable(f"the grader cannot find {wrong[0].label} in it")
        shown = [quantity for quantity in best if quantity.label.startswith(f"order {ORDER_SHOWN}'s")]
        return wrong[:1] or self._misfiled(means) or shown

    def _mixtures_with(self, means: Part) -> list[Quantity]:
        places = {}
        for M, (_, wanted, _) in self.expected.parameters.items():
            # A known mistake files a merged mixture under M. A merge in place leaves it among M components.
            count = M if len(means.by_count) == self.sizes.M else len(wanted)
            if count not in means.by_count:
                sentence = f"The result does not hold a mixture of {count} components for order {M}."
                return _violation(f"order {M}'s means", 0, count, sentence)
            places[M] = (count, self._places(means.by_count[count], wanted))
        found = self._part(means, "means", places)
        for name in ("weights", "covariances"):
            options = [self._part(part, name, places) for part in getattr(self.search.mixtures, name)]
            found += max(options, key=_count_agreeing)
        return found

    def _places(self, got: Array, wanted: Array) -> list[int]:
        """For each expected component, the student's with the nearest mean."""
        places: list[int] = np.abs(wanted[:, None] - got).sum(axis=2).argmin(axis=1).tolist()
        if len(set(places)) < len(wanted) or Quantity("", got, wanted, self.for_parameters).agrees:
            return list(range(len(got)))
        return places

    def _part(self, part: Part, name: str, places: dict[int, tuple[int, list[int]]]) -> list[Quantity]:
        found = []
        for M, (count, components) in places.items():
            got = part.by_count[count][components] if count in part.by_count else np.empty(0)
            wanted = self.expected.parameters[M][MIXTURE.index(name)]
            found.append(Quantity(f"order {M}'s {name}", got, wanted, self.for_parameters))
        return found

    def _misfiled(self, means: Part) -> list[Quantity]:
        counts, expected = list(means.counts.values()), self.expected
        stated = self.search.stated_orders(means.column, list(means.counts))
        if len(counts) != len(expected.orders):
            return []
        for M, count in zip(stated or [], counts, strict=False):
            if M not in expected.parameters or count not in (M, len(expected.parameters[M][0])):
                sentence = f"The parameters under order {M} have {count} components."
                return _violation("components", count, M, sentence)
        is_labelled = stated or any(s.source.table == means.column.table for s in self.right_values)
        if not is_labelled and sorted(counts) == expected.orders and counts not in expected.natural_listings:
            sentence = f"The orders' parameters are listed out of order: {counts}."
            return _violation("second order listed", counts[1], 2, sentence)
        return []

    def _has_other_form(self) -> bool:
        return any(OTHER_PARAMETERS.search(name.lower()) for name, _ in self.contents.leaves)

    def _no_mixtures(self) -> Exception:
        parts = [
            mixture[1:2] if self._has_other_form() else mixture
            for mixture in self.expected.parameters.values()
        ]
        is_held = all(
            self._holds(x, self.for_parameters * np.abs(x).max()) for arrays in parts for x in arrays
        )
        return self._absent("the parameters of each order", is_held)

    # The trace

    def _in_time(self, series: Series) -> tuple[Array, list[list[int]]]:
        """Its values, and the sequences of orders that they may follow."""
        if not series.orders:
            return series.values, self.expected.natural_listings
        runs = dict(zip(series.orders, series.runs.values(), strict=True))
        return np.concatenate([runs[M] for M in sorted(runs, reverse=True)]), [self.expected.orders[::-1]]

    def _is_right_trace(self, series: Series) -> bool:
        expected = self.expected
        if not expected.shortest_trace <= len(series.values) <= expected.longest_trace:
            return False
        if not _gaps(series.values, expected.allowed).max() <= self.tolerance:
            return False
        values, listings = self._in_time(series)
        return any(self._first_missing(values, expected.steps_in(listing)) is None for listing in listings)

    def _first_missing(self, values: Array, steps: list[float]) -> int | None:
        remaining = iter(values.tolist())
        for index, step in enumerate(steps):
            if not any(abs(value - step) <= self.tolerance for value in remaining):
                return index
        return None

    def trace(self) -> list[Quantity]:
        label, expected = "the MDL after an iteration", self.expected
        series, steps = self.right_trace or self.meant.trace, expected.steps_in(expected.orders[::-1])
        if not series:
            raise self._absent("the MDL after each iteration", self._holds(np.array(steps), self.tolerance))
        values, count = self._in_time(series)[0], expected.shortest_trace
        errors = _gaps(values, expected.allowed)
        index = int(errors.argmax() if self.right_trace else (~(errors <= self.tolerance)).argmax())
        got, nearest = values[index], expected.allowed[np.abs(expected.allowed - values[index]).argmin()]
        if self.right_trace:
            return [self._quantity(label, got, nearest)]
        has_length = count <= len(values) <= expected.longest_trace
        is_surely_it = has_length and (series.named is Named.MDL or (errors <= self.tolerance).any())
        if (
            not is_surely_it
            and errors.max() > self.tolerance
            and self._holds(np.array(steps), self.tolerance)
        ):
            raise Unreadable("the grader cannot find the MDL after each iteration in it")
        if not errors.max() <= self.tolerance:
            sentence = (
                f"Entry {index} of the per-iteration MDL is {got:.7g}, a value that the search never takes."
            )
            return _violation(label, got, nearest, sentence, self.tolerance)
        if not has_length:
            sentence = f"The per-iteration MDL has {len(values)} values for {count} iterations."
            return _violation("length of the trace", len(values), count, sentence)
        index = self._first_missing(values, steps) or 0
        sentence = f"The per-iteration MDL lacks the value after iteration {index + 1} of the search."
        return _violation(label, values[index], steps[index], sentence, self.tolerance)

    # Whatever else has a number for each order

    def extras(self) -> list[Quantity]:
        for series in self.by_order:
            if series not in self.right_values and not self._is_explained(series):
                names = [step for step in series.path if isinstance(step, str) and step != "#"]
                where = f" under {names[-1].rstrip('#')[:60]!r}" if names else ""
                raise Unreadable(
                    f"it has a number for each order{where} that is not the MDL or a known extra"
                )
        return []

    def _is_explained(self, series: Series) -> bool:
        if series.is_counter:
            return True
        if series.named is Named.MDL:
            return bool(_gaps(series.values, self.expected.allowed).max() <= self.tolerance)
        if len(series.values) < len(self.expected.orders):
            return True
        is_small = np.abs(series.values).max() < SMALL * self.expected.scale
        if self.right_values:
            return (
                is_small or series.named is Named.EXTRA or self._is_cost(series) or self._is_criterion(series)
            )
        # Nothing else is offered as the MDL, so this may be it, and wrong.
        if series.named is Named.UNKNOWN:
            return self._is_penalty(series)
        return is_small or self._is_cost(series)

    def _penalties(self) -> Array:
        N, M, p, _ = self.sizes
        numbers = np.arange(1, M + 1) * (1 + p + p * (p + 1) / 2) - 1
        return np.asarray(numbers * np.log(N * p) / 2)

    def _is_penalty(self, series: Series) -> bool:
        return bool(_gaps(series.values, self._penalties()).max() <= self.tolerance)

    def _is_cost(self, series: Series) -> bool:
        """A penalty, or the MDL, cost or log likelihood at some point of the search."""
        allowed = self.expected.allowed
        costs = np.sort(np.subtract.outer(allowed, self._penalties()), axis=None)
        pools = (allowed, costs, -costs[::-1])
        return self._is_penalty(series) or any(_gaps(series.values, x).max() <= self.tolerance for x in pools)

    def _is_criterion(self, series: Series) -> bool:
        """Such as BIC: a multiple of the MDL, with another penalty."""
        mdl = next(iter(self.right_values.values()))
        return any(
            is_linear(got - factor * mdl, 4 * self.tolerance)
            for got in self._readings(series)
            for factor in (0, 1, -1, 2, -2, 1 / np.log(2))
        )
