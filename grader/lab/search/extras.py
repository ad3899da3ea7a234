"""Accounts for whatever else has a number for each order. What nothing explains may be a wrong MDL."""

import numpy as np

from grader.judging.quantity import Array, Quantity, Unreadable
from grader.lab.functions import Sizes
from grader.lab.search.compare_values import Values
from grader.lab.search.names import Named
from grader.lab.search.offered import SMALL, is_linear
from grader.lab.search.quantities import are_among
from grader.lab.search.series import Series

MAX_NAME_SHOWN = 60


def doubt_extras(values: Values) -> list[Quantity]:
    """Finds no fault, but raises Unreadable where only a person can tell."""
    for series in values.candidates:
        if series not in values.right and not series.is_counter and not _is_explained(series, values):
            where = f" under {series.names[-1][:MAX_NAME_SHOWN]!r}" if series.names else ""
            raise Unreadable(f"it has a number for each order{where} that is not the MDL or a known extra")
    if not values.right:  # then the MDL may be scattered over single fields
        single = np.array([leaf for _, leaf in values.parsed.contents.leaves if type(leaf) is float])
        large = single[(np.abs(single) > values.expected.scale / 2) & (single != single.round())]
        if large.size and not are_among(large, np.sort(np.concatenate(_pools(values))), values.tolerance):
            raise Unreadable("the grader cannot find the MDL of each order in it")
    return []


def _is_explained(series: Series, values: Values) -> bool:
    expected, tolerance = values.expected, values.tolerance
    if series.named is Named.MDL:
        return are_among(series.values, expected.allowed, tolerance)
    if len(series.values) < len(expected.orders):
        return True
    mdl = values.right_values
    if mdl is None and series.named is Named.UNKNOWN:  # nothing else is offered as the MDL, so this may be
        return are_among(series.values, _penalties(values.parsed.sizes), tolerance)
    if np.abs(series.values).max() < SMALL * expected.scale:
        return True
    if mdl is not None and series.named is Named.EXTRA:
        return True
    if any(are_among(series.values, pool, tolerance) for pool in _pools(values)):
        return True
    options = values.arrangements[series]
    return mdl is not None and any(_is_other_criterion(got, mdl, tolerance) for got in options)


def _is_other_criterion(got: Array, mdl: Array, tolerance: float) -> bool:
    """Such as BIC: a multiple of the MDL, with another penalty."""
    return any(is_linear(got - factor * mdl, 4 * tolerance) for factor in (0, 1, -1, 2, -2))


def _pools(values: Values) -> list[Array]:
    """The penalties, and the MDL, cost and log likelihood at any point of the search, each sorted."""
    allowed, penalties = values.expected.allowed, _penalties(values.parsed.sizes)
    costs = np.sort(np.subtract.outer(allowed, penalties), axis=None)
    return [penalties, allowed, costs, -costs[::-1]]


def _penalties(sizes: Sizes) -> Array:
    N, M, p, _ = sizes
    counts = np.arange(1, M + 1) * (1 + p + p * (p + 1) / 2) - 1
    return np.asarray(counts * np.log(N * p) / 2)
