"""Reads a result as mixtures, series by order and traces, from its own structure. It never sees the key."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, lru_cache

import numpy as np

from grader.judging.quantity import Array, Unreadable
from grader.lab.functions import Sizes
from grader.lab.search.columns import MAX_ROWS, NUMBER, Column, Path, columns_of
from grader.lab.search.mixtures import mixtures_in
from grader.lab.search.series import Contents

MAX_FIELDS = 12  # of a tuple of numbers
MAX_SERIES = 400
MAX_PARTS = 30  # ten sets of mixtures
MDL_NAME = re.compile(r"mdl|penali[sz]ed|description_?len|code_?len")
NOT_FINAL = re.compile(r"start|init|before|merg|delta|diff|gain|drop|gap|rel|bits|per_sample|penalty|term")
EXTRA_NAME = re.compile(
    r"lik|(\b|_)n?llh?s?(\b|_)|log_?[lp]|cost|pen|dist|time|sec|elapsed|bic|aic|weight|mean|cov|improve"
)
ORDER_NAME = re.compile(r"[mk]s?|(model_|all_)?orders?|[mk]_?(values|vals|list)|n(um)?_(components|clusters)")
COUNTER_NAME = re.compile(r"stage|step|run|round|iter|level|rank|index")


class Named(Enum):
    """What the innermost telling name above some numbers says that they are."""

    MDL = auto()
    EXTRA = auto()
    UNKNOWN = auto()
    NAMELESS = auto()


@dataclass(eq=False)
class Series:
    """The numbers of one field, without padding."""

    source: Column
    path: Path
    runs: dict[int, Array]  # by row: one number, or the iterations of one order
    orders: list[int] | None = None  # of the rows, where the result states them

    def labelled(self, orders: list[int] | None) -> "Series":
        """With its rows from the highest order down, as the search ran."""
        if not orders:
            return self
        rows = sorted(zip(orders, self.runs, strict=True), reverse=True)
        return replace(self, runs={row: self.runs[row] for _, row in rows}, orders=[M for M, _ in rows])

    @cached_property
    def values(self) -> Array:
        return np.concatenate(list(self.runs.values()))

    @cached_property
    def is_whole(self) -> bool:
        return bool((self.values == self.values.round()).all())

    @cached_property
    def is_counter(self) -> bool:
        """Orders, positions or counts, as against an MDL that was rounded."""
        steps = np.diff(np.sort(self.values))
        return self.is_whole and bool(np.abs(self.values).max() <= 20 or np.ptp(steps) <= 1)

    @cached_property
    def names(self) -> list[str]:
        return [step for step in self.path if isinstance(step, str) and step != NUMBER]

    @cached_property
    def named(self) -> Named:
        for name in map(str.lower, reversed(self.names)):
            if NOT_FINAL.search(name):
                return Named.EXTRA
            if MDL_NAME.search(name):
                return Named.MDL
            if EXTRA_NAME.search(name):
                return Named.EXTRA
        return Named.UNKNOWN if self.names else Named.NAMELESS


class Search:
    """Every series that has the shape of the orders' values or of a trace, and every set of mixtures."""

    def __init__(self, contents: Contents, sizes: Sizes) -> None:
        self.contents, self.sizes, self.orders = contents, sizes, list(range(1, sizes.M + 1))
        columns = columns_of(contents.result, sizes)
        self.mixtures = mixtures_in(columns, sizes)
        taken = {part.column for parts in self.mixtures for part in parts}
        series = [item for column in columns if column not in taken for item in _series(column, sizes)]
        if len(series) > MAX_SERIES or len(taken) > MAX_PARTS:
            raise Unreadable("it is too large to read")
        self._counters = [s for s in series if s.is_whole and len(s.values) == len(s.runs)]
        # A search of one iteration has a trace as short as its values, so such a series comes last.
        traces = [s for s in series if len(s.values) > sizes.M] + [
            s for s in series if len(s.values) == sizes.M
        ]
        by_order = [s for s in series if 1 < len(s.runs) == len(s.values) <= sizes.M + 1]
        by_order += [summary for trace in traces for summary in self._beside_mixtures(trace)]
        self.traces = [s.labelled(self._orders_of_rows(s)) for s in traces]
        self.by_order = [s.labelled(self._orders_of_rows(s) or self._loose_labels(s)) for s in by_order]

    @cached_property
    def listing(self) -> list[int]:
        """The number of components of each mixture, as they are listed."""
        return list(self.mixtures.means[0].by_count) if self.mixtures.means else []

    def listings(self, series: Series) -> list[list[int]]:
        """The orders that its rows may stand for. Without labels, they run as the mixtures do, down or up."""
        if series.orders:
            return [series.orders]
        down = self.orders[::-1][: len(series.runs)]
        options = [self.listing, down, down[::-1]]
        return [x for at, x in enumerate(options) if len(x) == len(series.runs) and x not in options[:at]]

    def stated_orders(self, column: Column, rows: list[int]) -> list[int] | None:
        """What a field such as `order` calls these rows, or else their keys."""
        for counter in self._counters:
            is_beside = counter.source.table == column.table and counter.runs.keys() >= set(rows)
            if is_beside and ORDER_NAME.fullmatch(str(counter.path[-1]).lower()):
                return [int(counter.runs[row][0]) for row in rows]
        keys = _keys(column, rows)
        return keys if keys and set(keys) <= set(self.orders) else None

    def _orders_of_rows(self, series: Series) -> list[int] | None:
        table, rows = series.source.table, list(series.runs)
        if len(rows) > self.sizes.M:
            return None
        counts = [
            [part.counts.get(row, 0) for row in rows]
            for part in self.mixtures.means
            if part.column.table == table
        ]
        counts = [listing for listing in counts if sorted(listing) == self.orders]
        stated = self.stated_orders(series.source, rows)
        if stated and len(set(stated)) == len(rows):
            return stated
        return counts[0] if counts else None

    def _loose_labels(self, series: Series) -> list[int] | None:
        """Keys that are not the orders, or a list of the orders in the same table or next to it."""
        if keys := _keys(series.source, list(series.runs)):
            return keys
        table, found = series.source.table, []
        for counter in self._counters:
            labels = [int(label) for label in counter.values]
            if counter is series or counter.runs.keys() != series.runs.keys():
                continue
            if counter.source.table == table:
                is_label = counter.named is Named.NAMELESS or isinstance(counter.path[-1], int)
                if is_label and sorted(labels) == self.orders:
                    found.append(labels)
            elif counter.path[:-1] == series.path[:-1] and counter.path == counter.source.table:
                is_natural = labels in (self.orders, self.orders[::-1], self.listing)
                name = counter.path[-1]
                if is_natural if isinstance(name, int) else ORDER_NAME.fullmatch(name.lower()):
                    found.append(labels)
        return found[0] if len(found) == 1 else None

    def _beside_mixtures(self, trace: Series) -> Iterator[Series]:
        """In a log of events, an order's value is in the last event that holds its mixture."""
        for part in self.mixtures.means:
            rows = list({count: row for row, count in part.counts.items()}.values())
            is_log = part.column.table == trace.source.table and len(rows) < len(trace.runs) == len(
                trace.values
            )
            if is_log and trace.runs.keys() >= set(rows):
                source = replace(trace.source)  # so that it does not count as a part of the trace
                yield Series(source, trace.path, {row: trace.runs[row] for row in rows})


@lru_cache(8)
def parse(contents: Contents, sizes: Sizes) -> Search:
    return Search(contents, sizes)


def _keys(column: Column, rows: list[int]) -> list[int] | None:
    if not column.keys or COUNTER_NAME.search(str(column.table[-1]).lower()):
        return None
    return [column.keys[row] for row in rows]


def _series(column: Column, sizes: Sizes) -> list[Series]:
    """Tuples such as (iteration, order, MDL) arrive stacked. A counter shows which axis runs over fields."""
    found = [_unpadded(column, column.path, column.rows)]
    for fields in _ways_to_split(column):
        split = [_unpadded(column, (*column.path, index), rows) for index, rows in enumerate(fields)]
        split = [series for series in split if series.runs]
        if any(series.is_whole for series in split) and not all(series.is_whole for series in split):
            return split
        found += split
    if (matrix := _matrix(column)).ndim == 2 and matrix.shape[1] in (sizes.M, sizes.M + 1):
        found.append(_unpadded(column, column.path, dict(enumerate(matrix.T))))  # a column for each order
    return [series for series in found if series.runs]


def _ways_to_split(column: Column) -> Iterator[list[dict[int, Array]]]:
    rows, shapes = column.rows, {row.shape for row in column.rows.values()}
    ranks = {len(shape) for shape in shapes}
    for axis in range(ranks.pop() if ranks in ({1}, {2}) else 0):
        lengths = {shape[axis] for shape in shapes}
        if min(lengths) > 1 and max(lengths) <= MAX_FIELDS:
            indices = list(range(min(lengths)))
            if len(lengths) > 1:
                indices.append(-1)
            yield [{at: np.asarray(row.take(index, axis)) for at, row in rows.items()} for index in indices]
    matrix = _matrix(column)
    if matrix.ndim > 1 and len(matrix) <= MAX_FIELDS and matrix.shape[1] <= MAX_ROWS:
        yield [dict(enumerate(row)) for row in matrix]


def _matrix(column: Column) -> Array:
    """The array that the column was, if it was one."""
    is_array = column.path == column.table and len({row.shape for row in column.rows.values()}) == 1
    return np.array([*column.rows.values()] if is_array and not column.keys else [])


def _unpadded(column: Column, path: Path, rows: dict[int, Array]) -> Series:
    """NaN, infinity and 0 fill the places that stand for no order or no iteration."""
    numbers = np.concatenate([*rows.values()], axis=None)
    if np.isfinite(numbers).all() and numbers.all():
        return Series(column, path, {at: row.ravel() for at, row in rows.items()})
    runs = {at: row[np.isfinite(row) & (row != 0)] for at, row in rows.items()}
    return Series(column, path, {at: run for at, run in runs.items() if run.size})
