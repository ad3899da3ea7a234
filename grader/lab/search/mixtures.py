"""Tells by their shapes which columns hold the weights, means and covariances of each order."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grader.judging.quantity import Array
from grader.lab.functions import Sizes
from grader.lab.search.columns import Column


@dataclass(eq=False)
class Part:
    """The weights, the means or the covariances of all the orders."""

    column: Column
    counts: dict[int, int]  # the number of components in each row
    by_count: dict[int, Array]  # where every iteration is kept, the last


class Mixtures(NamedTuple):
    """A result may hold several of each, such as the start of each order beside its fit."""

    weights: list[Part]
    means: list[Part]
    covariances: list[Part]


def mixtures_in(columns: list[Column], sizes: Sizes) -> Mixtures:
    p = sizes.p
    weights, means, covariances = (
        [part for column in columns if (part := _as_part(column, shape, sizes.M))]
        for shape in ((), (p,), (p, p))
    )
    # Runs of unequal length look like weights, but no means have the same counts.
    complete = set.intersection(
        *({_tally(part) for part in parts} for parts in (weights, means, covariances))
    )
    return Mixtures(*([x for x in parts if _tally(x) in complete] for parts in (weights, means, covariances)))


def _tally(part: Part) -> tuple[int, ...]:
    return tuple(sorted(part.counts.values()))


def _as_part(column: Column, shape: tuple[int, ...], max_order: int) -> Part | None:
    """`shape` is that of one component's entry."""
    rows = column.rows
    shapes = {row.shape for row in rows.values()}
    ranks = {len(row_shape) for row_shape in shapes}
    if len(ranks) > 1 or 0 in ranks:
        return None
    if len(shapes) == 1:
        if shapes.pop() not in ((max_order, *shape), (max_order + 1, *shape)):
            return None
        rows = {position: kept for position, row in rows.items() if len(kept := _without_padding(row))}
    elif ranks == {len(shape) + 2} and len({row_shape[0] for row_shape in shapes}) <= 2 < max_order:
        rows = {position: row[-1] for position, row in rows.items()}  # of every iteration
    elif {row_shape[:-1] for row_shape in shapes} == {shape}:
        rows = {position: np.moveaxis(row, -1, 0) for position, row in rows.items()}  # components last
    counts = {position: len(row) for position, row in rows.items()}
    size = int(np.prod(shape))
    if len(set(counts.values())) < 2 or max(counts.values()) > max_order:
        return None
    if any(row.size != len(row) * size for row in rows.values()):
        return None
    # With p = 1 any part fits any shape, so only a full set of orders may have lost or gained an axis.
    is_reshaped = any(row.shape[1:] != shape for row in rows.values())
    if is_reshaped and len(set(counts.values())) < max_order:
        return None
    return Part(column, counts, {len(row): row.reshape(-1, *shape) for row in rows.values()})


def _without_padding(row: Array) -> Array:
    entries = row.reshape(len(row), -1)
    is_padding = ~np.isfinite(entries).any(axis=1) | (entries == 0).all(axis=1)
    if row.ndim == 3:
        is_padding |= (row == np.eye(row.shape[1])).all(axis=(1, 2))
    return np.asarray(row[~is_padding])
