"""estimate_order's result may have any structure, and a fault shows through each."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from grader.judging.judge import verdict_on
from grader.lab.functions import sizes_of
from grader.lab.rules import LabRules
from grader.lab.search.offered import SearchLines, search_lines
from grader.sandbox.confined import wire
from grader.sandbox.confined.plain import to_plain
from grader.sandbox.outcomes import Returned
from grader.settings import load_settings
from tests.conftest import by_id, edited, subjects
from tests.search_layouts import FOR_REVIEW, LAYOUTS, Stage, each, flat, keyed

RULES = LabRules(load_settings().tolerances)


class Record:
    def __init__(self, **fields):
        vars(self).update(fields)


def returned(result):
    return Returned(wire.decode(wire.encode(to_plain(result))), 0, ())


def status_of(case, result):
    return verdict_on(case, returned(result), case.expected, RULES).status


def lines_of(case, result):
    return search_lines(returned(result), sizes_of(case))


def stages(case, spoil=None):
    values, parameters, traces = case.expected
    found = []
    for M, (start, *steps) in ((M, list(map(float, trace))) for M, trace in traces.items()):
        penalty = case.given["penalties"][M]
        merged = float(traces[M - 1][0]) if M > 1 else None
        lls = [penalty - value for value in steps]
        found.append(Stage(M, values[M], *parameters[M], start, steps, lls, penalty, merged))
        if spoil:
            vars(found[-1]).update(SPOILS[spoil](found[-1]))
    return found


SPOILS = {
    "one value": lambda s: {"mdl": s.mdl + 0.77 * (s.M == 2)},
    "every value": lambda s: {"mdl": s.mdl + 100 * s.M},
    "weights": lambda s: {"w": s.w[::-1]},
    "means": lambda s: {"mu": s.mu + 0.3 * (s.M == 2)},
    "covariances": lambda s: {"R": np.roll(s.R, 1, axis=0)},
    "trace": lambda s: {"steps": [value + 0.77 * (s.M == 2) for value in s.steps]},
}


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


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_students_layout_passes_and_hides_no_fault(key, name):
    for case in key.cases("estimate_order"):
        assert status_of(case, LAYOUTS[name](stages(case))) == "passed"
    case = key.cases("estimate_order")[1]
    assert "passed" not in [status_of(case, LAYOUTS[name](stages(case, spoil))) for spoil in SPOILS]


@pytest.mark.parametrize("name", FOR_REVIEW)
def test_a_right_layout_that_cannot_be_parsed_is_not_failed(key, name):
    for case in key.cases("estimate_order"):
        assert status_of(case, FOR_REVIEW[name](stages(case))) == "review"


TELLING_NAMES = "mdl penalized_mdl cost loglik nll bic penalty merge_values delta time score value orders"
NAMES = st.sampled_from([*TELLING_NAMES.split(), "weights", "means", "cov", "history", "trace", "params"])
THREE_NAMES = st.lists(
    NAMES | st.text("abcdeikmnorst_", min_size=1, max_size=8), min_size=3, max_size=3, unique=True
)


@settings(max_examples=200)
@given(THREE_NAMES, st.sampled_from(BY_ORDER), st.integers(0, 5), st.sampled_from(list(SPOILS)))
def test_no_choice_of_names_fails_a_right_result_or_passes_a_wrong_one(key, names, by_order, index, spoil):
    case = key.cases("estimate_order")[index]

    def result(S):
        parts = by_order(keyed(S, "mdl")), by_order(keyed(S, "theta")), flat(S)
        return dict(zip(names, parts, strict=True))

    assert status_of(case, result(stages(case))) == "passed"
    assert status_of(case, result(stages(case, spoil))) != "passed"


@pytest.mark.parametrize(
    "edit",
    [
        (
            "return values, parameters, traces",
            "wrong = {M: value + 100 * M for M, value in values.items()}\n"
            "    return {'penalized_mdl': wrong, 'params': parameters, 'trace': traces}",
        ),
        ("parameters[M] = (weights,", "parameters[M] = (weights[::-1],"),
    ],
    ids=["wrong MDL under another key", "weights reversed"],
)
def test_a_fault_that_leaves_every_right_number_in_the_result_fails(graded, edit):
    assert subjects(graded(edited(*edit), only="estimate_order"), "failed") == {"estimate_order"}


@pytest.mark.parametrize("name", ["mdl_too", "adjusted"])
def test_an_unexplained_series_beside_the_right_one_goes_to_review(key, name):
    case = key.cases("estimate_order")[1]
    S = stages(case)
    other = {s.M: s.mdl + 9 * s.M**2 for s in S}
    result = {"mdl": keyed(S, "mdl"), name: other, "fits": keyed(S, "theta"), "trace": flat(S)}
    verdict = verdict_on(case, returned(result), case.expected, RULES)
    assert verdict.status == "review" and repr(name) in verdict.problem


def test_the_trace_stands_for_the_values_beside_right_extras(key):
    case = key.cases("estimate_order")[1]
    S = stages(case)
    result = {name: keyed(S, name) for name in ("cost", "penalty", "start", "merged", "theta", "steps")}
    assert status_of(case, result) == "passed"
    assert status_of(case, result | {"cost": {s.M: s.cost + 9 for s in S}}) == "review"


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_lines_are_the_students_own_or_nothing(key, name):
    """These numbers are nearer to the key's in a mirror than as they are."""
    case = key.cases("estimate_order")[2]
    S = stages(case)
    for s, mirrored in zip(S, each(S, "mdl")[::-1], strict=True):
        shift = mirrored - s.mdl
        s.mdl, s.start = mirrored, s.start + shift
        s.steps, s.lls = [v + shift for v in s.steps], [v - shift for v in s.lls]
    lines = lines_of(case, LAYOUTS[name](S))
    if name == "the MDL is called cost":
        assert lines == SearchLines({}, [])
        return
    assert lines.by_order == pytest.approx(keyed(S, "mdl"), abs=1e-3)
    first_at = dict(reversed(lines.trace))
    assert [first_at[x] for x in range(1, 181)] == pytest.approx(flat(S), abs=1e-3)


def test_values_that_nothing_places_are_not_drawn(key):
    case = key.cases("estimate_order")[1]
    S = stages(case)
    lines = lines_of(case, ([s.mdl + 7 * s.M**2 for s in S], each(S, "theta"), flat(S)))
    assert lines.by_order == {} and [value for _, value in lines.trace] == flat(S)


def test_a_trace_of_any_length_shows_which_way_the_values_run(key):
    case = key.cases("estimate_order")[1]
    S = stages(case)
    assert lines_of(case, (each(S[::-1], "mdl"), each(S, "theta"), flat(S)[2:])).by_order == keyed(S, "mdl")


SCALARS = st.none() | st.floats() | st.integers(0, 5) | st.sampled_from(["em", 349.2, 377.1])
ARRAYS = arrays(float, array_shapes(min_side=0, max_side=5, max_dims=4), elements=st.floats())
ANYTHING = st.recursive(
    SCALARS | ARRAYS,
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(NAMES | st.integers(0, 5), inner, max_size=5),
    max_leaves=25,
)


@settings(max_examples=150)
@given(ANYTHING, st.integers(0, 2))
def test_anything_in_place_of_a_part_gets_a_verdict(key, anything, index):
    case = key.cases("estimate_order")[0]
    result = list(case.expected)
    result[index] = anything
    with np.errstate(all="ignore"):
        status = status_of(case, result)
        lines_of(case, result)
    assert status != "passed" or index == 0  # the trace holds each order's value too


def test_a_huge_result_goes_to_review(key):
    case = key.cases("estimate_order")[0]
    result = (*case.expected, np.linspace(1, 2, 100_000))
    assert status_of(case, result) == "review"
    assert lines_of(case, result) == SearchLines({}, [])


def test_a_result_that_cannot_be_read_goes_to_review_with_its_structure(graded):
    result = graded(edited("return values, parameters, traces", "return {'lookup': lambda M: values[M]}"))
    check = by_id(result)["estimate_order.small_searches"]
    assert (check.status, result.held_back) == ("review", 9)
    assert "'lookup': an object of type 'function'" in check.structure
