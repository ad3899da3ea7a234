"""Sets the values, mixtures and trace of estimate_order's result beside what they should be."""

from functools import partial

from grader.judging.quantity import Quantity, Unreadable
from grader.lab.functions import Sizes
from grader.lab.search.compare_mixtures import compare_mixtures
from grader.lab.search.compare_trace import compare_trace, is_right_trace
from grader.lab.search.compare_values import Values
from grader.lab.search.contents import Contents
from grader.lab.search.expected import ExpectedSearch
from grader.lab.search.extras import doubt_extras
from grader.lab.search.parse import parse


def compare_search(
    contents: Contents, expected: ExpectedSearch, sizes: Sizes, for_values: float, for_parameters: float
) -> list[Quantity]:
    """A certain fault in one part outweighs a doubt about another."""
    parsed = parse(contents, sizes)
    right_trace = next((s for s in parsed.traces if is_right_trace(s, expected, for_values)), None)
    values = Values(parsed, right_trace, expected, for_values)
    quantities: list[Quantity] = []
    doubt = None
    for part in (
        values.compare,
        partial(compare_mixtures, parsed, expected, for_parameters),
        partial(compare_trace, parsed, right_trace, expected, for_values),
        partial(doubt_extras, values),
    ):
        try:
            quantities += part()
        except Unreadable as error:
            doubt = doubt or error
        if not all(quantity.agrees for quantity in quantities):
            return quantities
    if doubt:
        raise doubt
    return quantities
