"""Which of a result's series are the two lines that the handout plots, by the result's own evidence."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from grader.judging.quantity import Array, Unreadable
from grader.lab.functions import Sizes
from grader.lab.search.parse import Named, Search, Series, parse
from grader.lab.search.series import contents_of
from grader.sandbox.program import Returned

T = TypeVar("T")
SAME = 2e-6  # relative: two routes to one number, in single precision
SMALL = 0.2  # numbers below this share of the MDL are something else, such as seconds


class SearchLines(NamedTuple):
    """Either is empty if it cannot be made out."""

    by_order: dict[int, float]
    trace: list[tuple[float, float]]  # the cumulative iteration, and the MDL


class Meant(NamedTuple):
    """The series that a result offers as its MDL, right or wrong. None where it has none, or several."""

    values: Series | None
    trace: Series | None
    lines: SearchLines


def search_lines(outcome: Returned, sizes: Sizes) -> SearchLines:
    try:
        return meant(parse(contents_of(outcome, sizes.N), sizes)).lines
    except Unreadable:
        return SearchLines({}, [])


@lru_cache(8)
def meant(search: Search) -> Meant:
    trace = _only(_traces(search))
    points = _points(_in_time(search, trace), search.sizes) if trace else []
    ends = _ends(points, search.sizes)
    values = _only(_values(search, trace, ends))
    if values:
        by_order = _by_order(search, values, points)
    else:
        by_order = ends if _ends_stand_for_values(search, trace, ends) else {}
    return Meant(values, trace, SearchLines(dict(sorted(by_order.items())), points))


def is_linear(values: Array, tolerance: float) -> bool:
    """As a penalty is, in the order."""
    return len(values) > 2 and bool(np.abs(np.diff(values, 2)).max() <= tolerance)


def _prefer(options: list[T], test: Callable[[T], object]) -> list[T]:
    return [option for option in options if test(option)] or options


def _is_same(one: Any, other: Any) -> bool:
    return bool(np.all(np.abs(one - other) <= SAME * np.abs(other)))


def _only(options: list[Series]) -> Series | None:
    """Copies count as one."""
    options = sorted(options, key=lambda series: series.orders is None)
    for other in options[1:]:
        first = np.sort(options[0].values)
        if len(other.values) != len(first) or not _is_same(np.sort(other.values), first):
            return None
    return options[0] if options else None


def _is_settled(run: Array) -> bool:
    """With one component EM settles in one iteration, which shows where order 1 is."""
    return len(run) > 1 and _is_same(run[-2], run[-1])


def _traces(search: Search) -> list[Series]:
    _, M, _, iterations = search.sizes
    options = [s for s in search.traces if not s.is_whole and 2 * len(s.values) > M * max(iterations, 2)]
    options = _prefer(options, lambda s: s.named is Named.MDL)
    options = _prefer(options, lambda s: M * iterations <= len(s.values) <= M * (iterations + 3))
    options = _prefer(options, lambda s: _is_settled(_in_time(search, s)))
    # A trace that is named as something else is the MDL only if it ends in one of the orders' values.
    options = [s for s in options if s.named is not Named.EXTRA or _ends_in_own_mdl(search, s)]
    options = _prefer(options, lambda s: s.values[0] >= s.values[1])  # a log likelihood rises
    if len({len(s.values) for s in options}) == 1:  # the MDL is the cost and a penalty
        lowest = np.min([s.values for s in options], axis=0)
        return _prefer(options, lambda s: (s.values > lowest).all())
    return options


def _ends_in_own_mdl(search: Search, trace: Series) -> bool:
    last = _in_time(search, trace)[-1]
    offered = [s for s in search.by_order if s.named is not Named.EXTRA and s.source is not trace.source]
    return any(np.abs(series.values - last).min() <= SAME * abs(last) for series in offered)


def _in_time(search: Search, trace: Series) -> Array:
    """From the highest order down, as the search ran."""
    _, M, _, iterations = search.sizes
    runs = list(trace.runs.values())
    for summary in search.by_order:  # a log repeats each order's last value beside its mixture
        is_repeat = summary.path == trace.path and summary.source is not trace.source
        if is_repeat and len(runs) - len(summary.runs) >= M * iterations:
            return np.concatenate([run for row, run in trace.runs.items() if row not in summary.runs])
    if len(runs) > M:
        count = len(trace.values) // M
        is_even = len(trace.values) == M * count and count >= iterations > 1
        if not is_even or _is_settled(trace.values):
            return trace.values
        runs = list(trace.values.reshape(M, count))
        listings = [search.orders[::-1], search.orders, search.listing]
    else:
        listings = search.listings(trace)
    options = [dict(zip(listing, runs, strict=True)) for listing in listings if len(listing) == len(runs)]
    by_order = _prefer(options, lambda option: 1 in option and _is_settled(option[1][:iterations]))[0]
    return np.concatenate([by_order[order] for order in sorted(by_order, reverse=True)])


def _points(values: Array, sizes: Sizes) -> list[tuple[float, float]]:
    """A trace's length tells whether it holds the start and the values after the merges."""
    _, M, _, iterations = sizes
    last = M * iterations
    x = np.arange(1.0, last + 1)
    merges = iterations * np.arange(1.0, M)
    for extra in ([], [0.0], merges, [0.0, *merges]):
        if len(values) == last + len(extra):
            x = np.sort([*x, *extra])
            break
    else:
        x = np.arange(1.0, len(values) + 1)
    return [point for point in zip(x.tolist(), values.tolist(), strict=True) if point[0] > 0]


def _ends(points: list[tuple[float, float]], sizes: Sizes) -> dict[int, float]:
    """The trace's value after each order's last iteration."""
    first_at = dict(reversed(points))
    if set(first_at) != set(range(1, sizes.M * sizes.iterations + 1)):
        return {}
    return {M: first_at[(sizes.M - M + 1) * sizes.iterations] for M in range(1, sizes.M + 1)}


def _like_the_mdl(search: Search, trace: Series | None) -> list[Series]:
    """The series by order that are named as the MDL, or are of its size and no counter or penalty."""
    size = np.abs(trace.values).min() if trace else 0
    found = []
    for series in search.by_order:
        if series.is_counter or (trace and series.source is trace.source):
            continue
        largest = np.abs(series.values).max()
        is_full = len(series.values) >= len(search.listing)
        is_penalty = is_linear(np.sort(series.values), SAME * largest)
        if series.named is Named.MDL or (is_full and largest >= SMALL * size and not is_penalty):
            found.append(series)
    return found


def _holds_the_ends(series: Series, ends: dict[int, float]) -> bool:
    return len(series.values) == len(ends) and _is_same(np.sort(series.values), np.sort([*ends.values()]))


def _values(search: Search, trace: Series | None, ends: dict[int, float]) -> list[Series]:
    options = [s for s in _like_the_mdl(search, trace) if s.named is not Named.EXTRA]
    options = _prefer(options, lambda s: s.named is Named.MDL and len(s.values) == search.sizes.M)
    return _prefer(options, lambda s: _holds_the_ends(s, ends))


def _ends_stand_for_values(search: Search, trace: Series | None, ends: dict[int, float]) -> bool:
    return all(_holds_the_ends(series, ends) for series in _like_the_mdl(search, trace))


def _by_order(search: Search, values: Series, points: list[tuple[float, float]]) -> dict[int, float]:
    options = [dict(zip(listing, values.values.tolist(), strict=True)) for listing in search.listings(values)]
    if values.orders or not options:
        return options[0] if options else {}
    if not points:
        return options[0] if len(search.listing) == len(values.values) else {}
    ends = _ends(points, search.sizes)
    if len(ends) != len(values.values):  # a trace of any length ends at the lowest order
        found = [option for option in options if _is_same(option[min(option)], points[-1][1])]
        return found[0] if len(found) == 1 else {}
    # Without labels, the result's own trace tells: the values are its ends, or off by another penalty.
    own = np.array([ends[M] for M in search.orders])
    found = []
    for option in options:
        got = np.array([option[M] for M in search.orders])
        agreeing = sum(map(_is_same, got, own))
        if agreeing == len(own):
            return option
        tolerance = 4 * SAME * np.abs(own).max()
        if 2 * agreeing > len(own) or is_linear(got - own, tolerance) or is_linear(got + own, tolerance):
            found.append(option)
    return found[0] if len(found) == 1 else {}
