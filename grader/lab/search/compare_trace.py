"""Compares the MDL after each iteration."""

import numpy as np

from grader.judging.quantity import Array, Quantity
from grader.lab.search.findings import absent, absolute, are_among, gaps, violation
from grader.lab.search.lines import meant
from grader.lab.search.parse import Named, Search, Series
from grader.lab.search.reader import ExpectedSearch

LABEL = "the MDL after an iteration"


def is_right_trace(series: Series, expected: ExpectedSearch, tolerance: float) -> bool:
    values = series.values
    listings = [expected.orders[::-1]] if series.orders else expected.natural_listings
    return (
        expected.shortest_trace <= len(values) <= expected.longest_trace
        and are_among(values, expected.allowed, tolerance)
        and any(_first_missing(values, expected.steps_in(x), tolerance) is None for x in listings)
    )


def compare_trace(
    search: Search, right: Series | None, expected: ExpectedSearch, tolerance: float
) -> list[Quantity]:
    series, steps = right or meant(search).trace, expected.steps_in(expected.orders[::-1])
    is_somewhere = not right and are_among(np.array(steps), search.contents.numbers, tolerance)
    if not series:
        raise absent("the MDL after each iteration", search.contents, is_somewhere)
    values, count = series.values, expected.shortest_trace
    errors = gaps(values, expected.allowed)
    is_allowed = errors <= tolerance
    index = int(errors.argmax() if is_allowed.all() else is_allowed.argmin())
    got, nearest = values[index], expected.allowed[np.abs(expected.allowed - values[index]).argmin()]
    if right:
        return [absolute(LABEL, got, nearest, tolerance)]
    has_length = count <= len(values) <= expected.longest_trace
    if not is_allowed.all():
        is_surely_the_trace = has_length and (series.named is Named.MDL or is_allowed.any())
        if is_somewhere and not is_surely_the_trace:
            raise absent("the MDL after each iteration", search.contents, is_somewhere)
        sentence = (
            f"Entry {index} of the per-iteration MDL is {got:.7g}, a value that the search never takes."
        )
        return violation(LABEL, got, nearest, sentence, tolerance)
    if not has_length:
        sentence = f"The per-iteration MDL has {len(values)} values for {count} iterations."
        return violation("length of the trace", len(values), count, sentence)
    index = _first_missing(values, steps, tolerance) or 0
    sentence = f"The per-iteration MDL lacks the value after iteration {index + 1} of the search."
    return violation(LABEL, values[index], steps[index], sentence, tolerance)


def _first_missing(values: Array, steps: list[float], tolerance: float) -> int | None:
    remaining = iter(values.tolist())
    for index, step in enumerate(steps):
        if not any(abs(value - step) <= tolerance for value in remaining):
            return index
    return None
