"""estimate_order's result may have any structure, and a fault shows through each."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.judging.judge import verdict_on
from grader.lab.rules import LabRules
from grader.sandbox.confined import wire
from grader.sandbox.confined.plain import to_plain
from grader.sandbox.program import Returned
from grader.settings import load_settings
from tests.conftest import by_id, edited

RULES = LabRules(load_settings().tolerances)


class Record:
    def __init__(self, **fields):
        vars(self).update(fields)


def status_of(case, result):
    outcome = Returned(wire.decode(wire.encode(to_plain(result))), 0, ())
    return verdict_on(case, outcome, case.expected, RULES).status


BY_ORDER = [
    dict,
    lambda items: {f"M={M}": item for M, item in items.items()},
    lambda items: list(items.values()),
    lambda items: list(items.values())[::-1],
    lambda items: [None, *list(items.values())[::-1]],
    lambda items: {f"fit_{M}": item for M, item in items.items()},
    lambda items: list(items.items()),
    lambda items: [{"M": M, "value": item} for M, item in items.items()],
]
MIXTURE = [
    tuple,
    lambda m: Record(pi=m[0], mu=m[1], R=m[2]),
    lambda m: [x.tolist() for x in m],
    lambda m: list(zip(*m, strict=True)),
]
POINT = [lambda M, i, v: v, lambda M, i, v: (i, M, v), lambda M, i, v: {"order": M, "step": i, "mdl": v}]
WHOLE = [
    lambda *parts: parts,
    lambda v, m, t: {"mdl": v, "fits": m, "trace": t},
    lambda v, m, t: Record(a=t, b=m, c=v),
]


@st.composite
def layouts(draw):
    by_order, mixture, point, whole = (draw(st.sampled_from(c)) for c in (BY_ORDER, MIXTURE, POINT, WHOLE))
    first, is_flat = draw(st.integers(0, 1)), draw(st.booleans())

    def arrange(values, parameters, traces):
        points = {
            M: [point(M, i, float(v)) for i, v in enumerate(trace)][first:] for M, trace in traces.items()
        }
        trace = [item for items in points.values() for item in items] if is_flat else by_order(points)
        return whole(by_order(values), by_order({M: mixture(fit) for M, fit in parameters.items()}), trace)

    return arrange


@given(layouts(), st.integers(0, 5))
def test_any_layout_passes(key, arrange, index):
    case = key.cases("estimate_order")[index]
    assert status_of(case, arrange(*case.expected)) == "passed"


@given(layouts(), st.integers(0, 5), st.sampled_from(["value", "parameters", "trace"]))
def test_no_layout_hides_a_fault(key, arrange, index, part):
    case = key.cases("estimate_order")[index]
    values, parameters, traces = map(dict, case.expected)
    if part == "value":
        values[2] += 0.77
    elif part == "parameters":
        parameters[2] = [parameters[2][0], parameters[2][1] + 0.3, parameters[2][2]]
    else:
        traces[2] = list(np.add(traces[2], 0.77))
    assert status_of(case, arrange(values, parameters, traces)) == "failed"


@pytest.mark.parametrize(
    "arrange",
    [
        lambda v, m, t: ({M - 1: value for M, value in v.items()}, m, t),
        lambda v, m, t: {"mdl": v, "fits": m, "trace": t, "best_order": max(v, key=v.get)},
        lambda v, m, t: (sorted(v), list(v.values()), m, t),
        lambda v, m, t: (v, dict(zip(sorted(m), m.values(), strict=True)), t),
        lambda v, m, t: (v, {M: (w, mu[::-1], R) for M, (w, mu, R) in m.items()}, t),
        lambda v, m, t: (v, [m[M] for M in (5, 1, 2, 3, 4)], t),
        lambda v, m, t: (v, m, [t[M] for M in (5, 1, 2, 3, 4)]),
        lambda v, m, t: {"orders": [1, 2, 3, 4], "mdl": v, "fits": m, "trace": t},
        lambda v, m, t: (v, m),
        lambda v, m, t: (v, m[2], t),
        lambda v, m, t: None,
    ],
    ids=[
        "labels off by one",
        "worst order chosen",
        "orders reversed",
        "parameters misfiled",
        "means out of step",
        "parameters shuffled",
        "traces shuffled",
        "an order not listed",
        "no trace",
        "one order's parameters",
        "nothing",
    ],
)
def test_faults_of_structure_fail(key, arrange):
    case = key.cases("estimate_order")[1]
    assert status_of(case, arrange(*case.expected)) == "failed"


def test_a_result_that_cannot_be_read_goes_to_review_with_its_structure(graded):
    result = graded(edited("return values, parameters, traces", "return {'lookup': lambda M: values[M]}"))
    check = by_id(result)["estimate_order.small_searches"]
    assert (check.status, result.held_back) == ("review", 9)
    assert "'lookup': an object of type 'function'" in check.structure
