"""Which series a result offers as its MDL by order and as its trace, right or wrong, by its own evidence."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from grader.judging.quantity import Array, Unreadable
from grader.lab.functions import Sizes
from grader.lab.search.contents import contents_of
from grader.lab.search.expected import MAX_EXTRA_POINTS
from grader.lab.search.names import Named
from grader.lab.search.parse import Parsed, parse
from grader.lab.search.series import Series
from grader.sandbox.outcomes import Returned

T = TypeVar("T")
SAME = 2e-6  # relative: two routes to one number, in single precision
SMALL = 0.2  # numbers below this share of the MDL are something else, such as seconds
ByOrder = dict[int, float]
Points = list[tuple[float, float]]  # the cumulative iteration, and the MDL


class SearchLines(NamedTuple):
    """The two lines that the handout plots. Either is empty if it cannot be made out."""

    by_order: ByOrder
    trace: Points


class Offered(NamedTuple):
    """None where the result has no such series, or several."""

    values: Series | None
    trace: Series | None
    lines: SearchLines


def search_lines(outcome: Returned, sizes: Sizes) -> SearchLines:
    try:
        return offered(parse(contents_of(outcome, sizes.N), sizes)).lines
    except Unreadable:
        return SearchLines({}, [])


@lru_cache(8)
def offered(parsed: Parsed) -> Offered:
    trace = _only(_likeliest_traces(parsed))
    points = _points(_in_time(parsed, trace), parsed.sizes) if trace else []
    ends = _ends(points, parsed.sizes)
    candidates = _like_the_mdl(parsed, trace)
    values = _only(_likeliest_values(candidates, ends, parsed.sizes))
    if values:
        by_order = _placed(parsed, values, points, ends)
    elif all(_holds_the_ends(series, ends) for series in candidates):
        by_order = ends
    else:
        by_order = {}
    return Offered(values, trace, SearchLines(dict(sorted(by_order.items())), points))


def is_linear(values: Array, tolerance: float) -> bool:
    """As a penalty is, in the order."""
    return len(values) > 2 and bool(np.abs(np.diff(values, 2)).max() <= tolerance)


def _prefer(options: list[T], test: Callable[[T], object]) -> list[T]:
    """Those that pass the test, if any does."""
    return [option for option in options if test(option)] or options


def _is_same(one: Any, other: Any) -> bool:
    return bool(np.all(np.abs(one - other) <= SAME * np.abs(other)))


def _have_same_numbers(one: Any, other: Any) -> bool:
    return len(one) == len(other) and _is_same(np.sort(one), np.sort(other))


def _only(options: list[Series]) -> Series | None:
    """Copies count as one, and a labelled one stands for them."""
    if not options:
        return None
    chosen = _prefer(options, lambda series: series.orders)[0]
    return chosen if all(_have_same_numbers(other.values, chosen.values) for other in options) else None


# The trace


def _likeliest_traces(parsed: Parsed) -> list[Series]:
    M, iterations = parsed.sizes.M, parsed.sizes.iterations
    half_length = M * max(iterations, 2) / 2
    options = [s for s in parsed.traces if not s.is_whole and len(s.values) > half_length]
    options = _prefer(options, lambda s: s.named is Named.MDL)
    options = _prefer(options, lambda s: iterations <= len(s.values) / M <= iterations + MAX_EXTRA_POINTS)
    options = _prefer(options, lambda s: _ends_settled(_in_time(parsed, s)))
    # A trace that is named as something else is the MDL only if it ends in one of the orders' values.
    options = [s for s in options if s.named is not Named.EXTRA or _ends_in_own_mdl(parsed, s)]
    options = _prefer(options, lambda s: s.values[0] >= s.values[1])  # a log likelihood rises
    if len({len(s.values) for s in options}) == 1:  # the MDL is the cost and a penalty
        lowest = np.min([s.values for s in options], axis=0)
        return _prefer(options, lambda s: (s.values > lowest).all())
    return options


def _ends_settled(run: Array) -> bool:
    """With one component EM settles in one iteration, which shows where order 1 is."""
    return len(run) > 1 and _is_same(run[-2], run[-1])


def _ends_in_own_mdl(parsed: Parsed, trace: Series) -> bool:
    last = _in_time(parsed, trace)[-1]
    others = [s for s in parsed.by_order if s.named is not Named.EXTRA and s.column is not trace.column]
    return any(np.abs(series.values - last).min() <= SAME * abs(last) for series in others)


def _in_time(parsed: Parsed, trace: Series) -> Array:
    """Its values from the highest order down, as the search ran."""
    M, iterations = parsed.sizes.M, parsed.sizes.iterations
    for summary in parsed.by_order:  # a log repeats each order's last value beside its mixture
        is_repeat = summary.path == trace.path and summary.column is not trace.column
        if is_repeat and len(trace.rows) - len(summary.rows) >= M * iterations:
            return np.concatenate([run for row, run in trace.rows.items() if row not in summary.rows])
    if len(trace.rows) <= M:
        runs, listings = list(trace.rows.values()), parsed.listings(trace)
    else:  # a flat trace may still begin with the lowest order
        run_length, left_over = divmod(len(trace.values), M)
        if left_over or run_length < iterations or iterations == 1 or _ends_settled(trace.values):
            return trace.values
        runs, listings = np.split(trace.values, M), [parsed.orders[::-1], parsed.orders, parsed.listing]
    options = [dict(zip(listing, runs, strict=True)) for listing in listings if len(listing) == len(runs)]
    by_order = _prefer(options, lambda option: 1 in option and _ends_settled(option[1][:iterations]))[0]
    return np.concatenate([by_order[order] for order in sorted(by_order, reverse=True)])


def _points(values: Array, sizes: Sizes) -> Points:
    """A trace's length tells whether it holds the start, which is not drawn, and the values after merges."""
    steps = list(range(1, sizes.M * sizes.iterations + 1))
    merges = [sizes.iterations * done for done in range(1, sizes.M)]
    layouts = (steps, [0, *steps], [*steps, *merges], [0, *steps, *merges])
    fitting = [sorted(layout) for layout in layouts if len(layout) == len(values)]
    iterations = fitting[0] if fitting else range(1, len(values) + 1)
    return [(float(x), value) for x, value in zip(iterations, values.tolist(), strict=True) if x > 0]


def _ends(points: Points, sizes: Sizes) -> ByOrder:
    """The trace's value after each order's last iteration."""
    first_at = dict(reversed(points))
    if set(first_at) != set(range(1, sizes.M * sizes.iterations + 1)):
        return {}
    return {M: first_at[(sizes.M - M + 1) * sizes.iterations] for M in range(1, sizes.M + 1)}


# The values


def _like_the_mdl(parsed: Parsed, trace: Series | None) -> list[Series]:
    """The series by order that are named as the MDL, or are of its size and no counter or penalty."""
    size = np.abs(trace.values).min() if trace else 0
    found = []
    for series in parsed.by_order:
        if series.is_counter or (trace and series.column is trace.column):
            continue
        largest = np.abs(series.values).max()
        is_full = len(series.values) >= len(parsed.listing)
        is_penalty = is_linear(np.sort(series.values), SAME * largest)
        if series.named is Named.MDL or (is_full and largest >= SMALL * size and not is_penalty):
            found.append(series)
    return found


def _likeliest_values(candidates: list[Series], ends: ByOrder, sizes: Sizes) -> list[Series]:
    options = [s for s in candidates if s.named is not Named.EXTRA]
    options = _prefer(options, lambda s: s.named is Named.MDL and len(s.values) == sizes.M)
    return _prefer(options, lambda s: _holds_the_ends(s, ends))


def _holds_the_ends(series: Series, ends: ByOrder) -> bool:
    return _have_same_numbers(series.values, list(ends.values()))


def _placed(parsed: Parsed, values: Series, points: Points, ends: ByOrder) -> ByOrder:
    """Each value under its order. Without labels the result's own trace tells, or nothing does."""
    options = [dict(zip(listing, values.values.tolist(), strict=True)) for listing in parsed.listings(values)]
    if values.orders:
        return options[0]
    if not points:
        return options[0] if len(parsed.listing) == len(values.values) else {}
    if len(ends) != len(values.values):  # a trace of any length ends at the lowest order
        _, last = points[-1]
        fitting = [option for option in options if _is_same(option[min(option)], last)]
    else:
        for option in options:
            if all(_is_same(option[M], end) for M, end in ends.items()):
                return option
        fitting = [option for option in options if _resembles(option, ends)]
    return fitting[0] if len(fitting) == 1 else {}


def _resembles(values: ByOrder, ends: ByOrder) -> bool:
    """Most are the same, or they differ by another penalty and perhaps in sign."""
    got, own = np.array([values[M] for M in ends]), np.array(list(ends.values()))
    tolerance = 4 * SAME * np.abs(own).max()
    are_mostly_same = sum(map(_is_same, got, own)) > len(own) / 2
    return are_mostly_same or is_linear(got - own, tolerance) or is_linear(got + own, tolerance)
