"""Takes the series of numbers out of a column: the whole of it, or one field of its tuples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.judging.quantity import Array
from grader.lab.functions import Sizes
from grader.lab.search.columns import MAX_ROWS, NUMBER, Column, Path
from grader.lab.search.names import Named, named_as

MAX_FIELDS = 12  # of a tuple of numbers
SMALL_COUNT = 20  # no MDL is this small
Rows = dict[int, Array]


@dataclass(eq=False)
class Series:
    """The numbers of one field, without padding."""

    column: Column
    path: Path
    rows: Rows  # each holds one number, or the iterations of one order
    orders: list[int] | None = None  # of the rows, where the result states them

    def labelled(self, orders: list[int] | None) -> "Series":
        """With its rows from the highest order down, as the search ran."""
        if not orders:
            return self
        down = sorted(zip(orders, self.rows, strict=True), reverse=True)
        return replace(self, rows={row: self.rows[row] for _, row in down}, orders=[M for M, _ in down])

    @cached_property
    def values(self) -> Array:
        return np.concatenate(list(self.rows.values()))

    @property
    def has_one_per_row(self) -> bool:
        return len(self.values) == len(self.rows)

    @cached_property
    def is_whole(self) -> bool:
        return bool((self.values == self.values.round()).all())

    @cached_property
    def is_counter(self) -> bool:
        """Orders, positions or counts, which are small or evenly spaced, as against a rounded MDL."""
        steps = np.diff(np.sort(self.values))
        return self.is_whole and bool(np.abs(self.values).max() <= SMALL_COUNT or np.ptp(steps) <= 1)

    @cached_property
    def names(self) -> list[str]:
        return [step for step in self.path if isinstance(step, str) and step != NUMBER]

    @cached_property
    def named(self) -> Named:
        return named_as(self.names)


def series_in(column: Column, sizes: Sizes) -> list[Series]:
    """Tuples such as (iteration, order, MDL) arrive stacked. A counter shows which axis runs over fields.
    Without one, every way of splitting is offered."""
    found = [_unpadded(column, column.path, column.rows)]
    for fields in _ways_to_split(column):
        split = [_unpadded(column, (*column.path, index), rows) for index, rows in enumerate(fields)]
        split = [series for series in split if series.rows]
        if {series.is_whole for series in split} == {True, False}:
            return split
        found += split
    array = _as_array(column)
    if array.ndim == 2 and array.shape[1] in (sizes.M, sizes.M + 1):  # the orders may run across
        found.append(_unpadded(column, column.path, dict(enumerate(array.T))))
    return [series for series in found if series.rows]


def _ways_to_split(column: Column) -> Iterator[list[Rows]]:
    """The fields may run along any short axis of the rows, or down the column."""
    shapes = {row.shape for row in column.rows.values()}
    ranks = {len(shape) for shape in shapes}
    if ranks in ({1}, {2}):
        for axis in range(ranks.pop()):
            lengths = {shape[axis] for shape in shapes}
            if min(lengths) > 1 and max(lengths) <= MAX_FIELDS:
                indices = list(range(min(lengths)))
                if len(lengths) > 1:  # tuples of unequal length may all end in their value
                    indices.append(-1)
                yield [_field(column.rows, index, axis) for index in indices]
    array = _as_array(column)
    if array.ndim > 1 and len(array) <= MAX_FIELDS and array.shape[1] <= MAX_ROWS:
        yield [dict(enumerate(field)) for field in array]


def _field(rows: Rows, index: int, axis: int) -> Rows:
    return {position: np.asarray(row.take(index, axis)) for position, row in rows.items()}


def _as_array(column: Column) -> Array:
    """The array that the column was, or an empty one if it was none."""
    is_even = len({row.shape for row in column.rows.values()}) == 1
    if column.is_whole_table and is_even and not column.keys:
        return np.array(list(column.rows.values()))
    return np.empty(0)


def _unpadded(column: Column, path: Path, rows: Rows) -> Series:
    """NaN, infinity and 0 fill the places that stand for no order or no iteration."""
    numbers = np.concatenate([*rows.values()], axis=None)
    if np.isfinite(numbers).all() and numbers.all():  # the usual case, and much the quicker
        return Series(column, path, {position: row.ravel() for position, row in rows.items()})
    kept = {position: row[np.isfinite(row) & (row != 0)] for position, row in rows.items()}
    return Series(column, path, {position: row for position, row in kept.items() if row.size})
