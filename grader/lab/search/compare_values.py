"""Compares the MDL of each order, and accounts for whatever else has a number for each order."""

import re

import numpy as np

from grader.judging.quantity import Array, Quantity, Unreadable
from grader.lab.search.findings import absent, absolute, are_among, violation
from grader.lab.search.lines import SMALL, is_linear, meant
from grader.lab.search.parse import Named, Search, Series
from grader.lab.search.reader import ExpectedSearch

CHOICE_NAME = re.compile(
    r"(best|opt(imal)?|chosen|selected|estimated)_?(m|k|order)|(m|k|order)_?(hat|best|opt|star)"
)


class Values:
    def __init__(
        self, search: Search, right_trace: Series | None, expected: ExpectedSearch, tolerance: float
    ) -> None:
        self.search, self.right_trace, self.expected, self.tolerance = (
            search,
            right_trace,
            expected,
            tolerance,
        )
        trace = right_trace or meant(search).trace
        self.series = [s for s in search.by_order if not trace or s.source is not trace.source]
        self.readings = [(s, got) for s in self.series for got in self._readings(s)]
        self.right = {series: got for series, got in self.readings if self._share_agreeing(got) == 1}

    def _readings(self, series: Series) -> list[Array]:
        """Its values from the lowest order up, in each way that its rows may be meant."""
        listings = [x for x in self.search.listings(series) if sorted(x) == self.expected.orders]
        if listings and not series.orders and (np.diff(series.values) >= 0).all():
            listings.append(self.expected.natural_listings[-1])
        return [series.values[np.argsort(listing)] for listing in listings]

    def _share_agreeing(self, got: Array) -> float:
        return np.count_nonzero(np.abs(got - self.expected.nearest_values(got)) <= self.tolerance) / len(got)

    def compare(self) -> list[Quantity]:
        if self.right:
            return self._each_order(next(iter(self.right.values())))
        for series, got in self.readings:
            if series.named is not Named.EXTRA and self._share_agreeing(got) > 0.5:
                return self._each_order(got)
        offered = meant(self.search).values
        is_meant = offered is not None and offered.named is not Named.UNKNOWN and offered in self.series
        if offered and is_meant and (fault := self._fault_in(offered)):
            return fault
        wanted, contents = self.expected.values[:, 0], self.search.contents
        # A right trace also passes for that of a known mistake which leaves orders out.
        if self.right_trace and len(wanted) == self.search.sizes.M:
            return self._choice(wanted)  # each order's MDL is the last of its iterations
        raise absent("the MDL of each order", contents, are_among(wanted, contents.numbers, self.tolerance))

    def _fault_in(self, series: Series) -> list[Quantity]:
        orders, count = self.expected.orders, len(series.values)
        if count != len(orders):
            is_mdl = are_among(series.values, np.sort(self.expected.values, axis=None), self.tolerance)
            if self.right_trace and not is_mdl:
                return []  # such as the values after the merges
            return violation(
                "orders recorded",
                count,
                len(orders),
                f"It records the MDL of {count} orders, not {len(orders)}.",
            )
        if series.orders and (missing := set(orders) - set(series.orders)):
            sentence = f"No MDL is labelled with order {min(missing)}."
            return violation("orders recorded", count - len(missing), count, sentence)
        drawn = meant(self.search).lines.by_order
        readings = [np.array(list(drawn.values()))] if list(drawn) == orders else self._readings(series)
        return self._each_order(readings[0]) if readings else []

    def _each_order(self, got: Array) -> list[Quantity]:
        rows = zip(self.expected.orders, got, self.expected.nearest_values(got), strict=True)
        each = [absolute(f"MDL({M})", value, wanted, self.tolerance) for M, value, wanted in rows]
        return each[::-1] + self._choice(got) + self._list_of_orders()

    def _list_of_orders(self) -> list[Quantity]:
        """It is optional. A longer one labels the trace."""
        orders = self.expected.orders
        for series in self.series:
            is_list = len(series.path) == 1 and re.fullmatch(r"(?i)orders|ms|m_values", str(series.path[0]))
            if is_list and series.is_counter and sorted(series.values) != orders:
                sentence = f"Its list of orders is not 1 to {len(orders)}."
                return violation("orders listed", len(series.values), len(orders), sentence)
        return []

    def _choice(self, values: Array) -> list[Quantity]:
        """The chosen order is optional, but if it is there it must be the one with the least MDL."""
        result, sizes = self.search.contents.result, self.search.sizes
        best, chosen = self.expected.orders[int(values.argmin())], []
        if isinstance(result, dict):
            chosen = [value for name, value in result.items() if CHOICE_NAME.fullmatch(str(name).lower())]
        elif isinstance(result, list):
            # In a bare tuple a whole number may be something else: a size, or the position of the best order.
            choices = set(self.expected.orders) - {*sizes, best - 1, sizes.M - best, sizes.M - 1}
            chosen = [item for item in result if type(item) is float and item in choices]
        return [
            absolute("the chosen order", x, best, 0) for x in chosen if type(x) is float and x.is_integer()
        ]

    def doubt_extras(self) -> list[Quantity]:
        """Numbers that nothing explains may be a wrong MDL, which only a person can tell."""
        for series in self.series:
            if series not in self.right and not series.is_counter and not self._is_explained(series):
                where = f" under {series.names[-1][:60]!r}" if series.names else ""
                raise Unreadable(
                    f"it has a number for each order{where} that is not the MDL or a known extra"
                )
        if not self.right:
            single = np.array([leaf for _, leaf in self.search.contents.leaves if type(leaf) is float])
            large = single[(np.abs(single) > self.expected.scale / 2) & (single != single.round())]
            if large.size and not are_among(large, np.sort(np.concatenate(self._pools())), self.tolerance):
                raise Unreadable("the grader cannot find the MDL of each order in it")
        return []

    def _is_explained(self, series: Series) -> bool:
        if series.named is Named.MDL:
            return are_among(series.values, self.expected.allowed, self.tolerance)
        if len(series.values) < len(self.expected.orders):
            return True
        is_small = np.abs(series.values).max() < SMALL * self.expected.scale
        if self.right:
            is_extra = is_small or series.named is Named.EXTRA
            return is_extra or self._is_known(series.values) or self._is_other_criterion(series)
        # Nothing else is offered as the MDL, so a name that says nothing may mean that.
        if series.named is Named.UNKNOWN:
            return are_among(series.values, self._penalties(), self.tolerance)
        return is_small or self._is_known(series.values)

    def _penalties(self) -> Array:
        N, M, p, _ = self.search.sizes
        counts = np.arange(1, M + 1) * (1 + p + p * (p + 1) / 2) - 1
        return np.asarray(counts * np.log(N * p) / 2)

    def _pools(self) -> list[Array]:
        """The penalties, and the MDL, cost and log likelihood at any point of the search, each sorted."""
        allowed, penalties = self.expected.allowed, self._penalties()
        costs = np.sort(np.subtract.outer(allowed, penalties), axis=None)
        return [penalties, allowed, costs, -costs[::-1]]

    def _is_known(self, values: Array) -> bool:
        return any(are_among(values, pool, self.tolerance) for pool in self._pools())

    def _is_other_criterion(self, series: Series) -> bool:
        """Such as BIC: a multiple of the MDL, with another penalty."""
        mdl = next(iter(self.right.values()))
        rests = [got - factor * mdl for got in self._readings(series) for factor in (0, 1, -1, 2, -2)]
        return any(is_linear(rest, 4 * self.tolerance) for rest in rests)
