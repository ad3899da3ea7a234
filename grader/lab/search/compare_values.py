"""Compares the MDL of each order, and the optional list of the orders and choice among them."""

import numpy as np

from grader.judging.quantity import Array, Quantity
from grader.lab.search import names
from grader.lab.search.expected import ExpectedSearch
from grader.lab.search.names import Named, is_called
from grader.lab.search.offered import offered
from grader.lab.search.parse import Parsed
from grader.lab.search.quantities import absent, absolute, are_among, violation
from grader.lab.search.series import Series


class Values:
    def __init__(
        self, parsed: Parsed, right_trace: Series | None, expected: ExpectedSearch, tolerance: float
    ) -> None:
        self.parsed = parsed
        self.has_right_trace = right_trace is not None
        self.expected = expected
        self.tolerance = tolerance
        trace = right_trace or offered(parsed).trace
        self.candidates = [s for s in parsed.by_order if not trace or s.column is not trace.column]
        self.arrangements = {series: self._arrangements(series) for series in self.candidates}
        self.right = {
            series: got
            for series, options in self.arrangements.items()
            for got in options
            if self._share_agreeing(got) == 1
        }

    @property
    def right_values(self) -> Array | None:
        return next(iter(self.right.values()), None)

    def compare(self) -> list[Quantity]:
        if self.right_values is not None:
            return self._each_order(self.right_values)
        for series, options in self.arrangements.items():
            for got in options:
                if series.named is not Named.EXTRA and self._share_agreeing(got) > 0.5:
                    return self._each_order(got)
        own = offered(self.parsed).values
        is_surely_meant = own and own in self.candidates and own.named is not Named.UNKNOWN
        if own and is_surely_meant and (fault := self._fault_in(own)):
            return fault
        wanted, contents = self.expected.plain_values, self.parsed.contents
        # A right trace also passes for that of a known mistake which leaves orders out.
        if self.has_right_trace and len(wanted) == self.parsed.sizes.M:
            return self._choice(wanted)  # each order's MDL is the last of its iterations
        raise absent("the MDL of each order", contents, are_among(wanted, contents.numbers, self.tolerance))

    def _arrangements(self, series: Series) -> list[Array]:
        """Its values from the lowest order up, in each way that its rows may be meant."""
        listings = [own for own in self.parsed.listings(series) if sorted(own) == self.expected.orders]
        if listings and not series.orders and (np.diff(series.values) >= 0).all():
            listings.append(self.expected.best_first)
        return [series.values[np.argsort(listing)] for listing in listings]

    def _share_agreeing(self, got: Array) -> float:
        return np.count_nonzero(np.abs(got - self.expected.nearest_values(got)) <= self.tolerance) / len(got)

    def _fault_in(self, series: Series) -> list[Quantity]:
        orders, count = self.expected.orders, len(series.values)
        if count != len(orders):
            is_mdl = are_among(series.values, np.sort(self.expected.values, axis=None), self.tolerance)
            if self.has_right_trace and not is_mdl:
                return []  # such as the values after the merges
            sentence = f"It records the MDL of {count} orders, not {len(orders)}."
            return violation("orders recorded", count, len(orders), sentence)
        if series.orders and (missing := set(orders) - set(series.orders)):
            sentence = f"No MDL is labelled with order {min(missing)}."
            return violation("orders recorded", count - len(missing), count, sentence)
        as_drawn = offered(self.parsed).lines.by_order
        if list(as_drawn) == orders:
            return self._each_order(np.array(list(as_drawn.values())))
        options = self.arrangements[series]
        return self._each_order(options[0]) if options else []

    def _each_order(self, got: Array) -> list[Quantity]:
        rows = zip(self.expected.orders, got, self.expected.nearest_values(got), strict=True)
        each = [absolute(f"MDL({M})", value, wanted, self.tolerance) for M, value, wanted in rows]
        return each[::-1] + self._choice(got) + self._list_of_orders()

    def _list_of_orders(self) -> list[Quantity]:
        """It is optional. A longer one labels the trace."""
        orders = self.expected.orders
        for series in self.candidates:
            is_list = len(series.path) == 1 and is_called(series.path[0], names.ALL_ORDERS)
            if is_list and series.is_counter and sorted(series.values) != orders:
                sentence = f"Its list of orders is not 1 to {len(orders)}."
                return violation("orders listed", len(series.values), len(orders), sentence)
        return []

    def _choice(self, values: Array) -> list[Quantity]:
        """The chosen order is optional, but if it is there it must be the one with the least MDL."""
        result, sizes = self.parsed.contents.result, self.parsed.sizes
        best = self.expected.orders[int(values.argmin())]
        chosen = []
        if isinstance(result, dict):
            named = [item for name, item in result.items() if is_called(name, names.CHOSEN_ORDER)]
            chosen = [item for item in named if type(item) is float and item.is_integer()]
        elif isinstance(result, list):
            # In a bare tuple a whole number may be something else.
            positions_of_best, merge_count = (best - 1, sizes.M - best), sizes.M - 1
            choices = set(self.expected.orders) - {*sizes, *positions_of_best, merge_count}
            chosen = [item for item in result if type(item) is float and item in choices]
        return [absolute("the chosen order", order, best, 0) for order in chosen]
