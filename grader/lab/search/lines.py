"""A search's result as the two lines that the handout plots."""

from typing import Any, NamedTuple

import numpy as np

from grader.judging.quantity import Array
from grader.lab.functions import Sizes
from grader.lab.search.reader import ExpectedSearch, read_search
from grader.lab.search.series import contents_of
from grader.sandbox.program import Returned


class SearchLines(NamedTuple):
    """Either is empty if it cannot be made out."""

    by_order: dict[int, float]
    trace: list[tuple[float, float]]  # the cumulative iteration, and the MDL


def search_lines(outcome: Returned, sizes: Sizes, like: Any) -> SearchLines:
    expected = ExpectedSearch.exactly(*like)
    reader = read_search(contents_of(outcome, sizes.N), expected, 0.02)
    trace, by_order = [], {}
    if series := reader.likely_trace():
        x, y = _by_iteration(series.values, sizes.M, sizes.iterations, np.array(expected.all_steps))
        trace = list(zip(x[x > 0].tolist(), y[x > 0].tolist(), strict=True))
    if found := reader.by_order:
        by_order = dict(zip(expected.orders, found.values.tolist(), strict=True))
    return SearchLines(by_order, trace)


def _by_iteration(values: Array, orders: int, iterations: int, expected: Array) -> tuple[Array, Array]:
    """Places a trace on the iteration axis. Its length tells whether it holds post-merge points."""
    if len(values) == orders * (iterations + 1) - 1:
        values = np.concatenate([values[:1], values])
    if len(values) not in (orders * iterations, orders * (iterations + 1)):
        last = orders * iterations
        return np.linspace(0 if len(values) > last else 1, last, len(values)), values
    rows = values.reshape(orders, -1)
    ends = expected[iterations - 1 :: iterations]
    rows = min(rows, rows[::-1], key=lambda option: float(np.abs(option[:, -1] - ends).std()))
    x = iterations * np.arange(orders)[:, None] + np.arange(iterations + 1 - rows.shape[1], iterations + 1)
    return x.ravel().astype(float), rows.ravel()
