"""Names for several faults at once, and words for a fault that has none."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.harness import mistakes_named
from grader.answers import public_key
from grader.judging.quantity import Quantity
from reference.build_mistakes import output_of
from reference.mistakes import catalogue, with_both
from reference.variants import Linker
from tests.conftest import by_id, edited, subjects, sweep_of

FIRST_VARIANTS = {mistake.id: mistake.variants()[0] for mistake in catalogue() if mistake.edit}
LINKER = Linker({})  # one for all, so that each variant meets what the others left
POSTERIOR = "    return np.exp(joint - log_sum_exp(joint)[:, None])\n"
RAW = "    P = np.exp(joint) / np.exp(joint).sum(axis=1, keepdims=True)\n"
PAIRS = [
    ["determinant_dropped", "weights_dropped"],
    ["mean_for_sum", "raw_densities"],
    ["no_ridge", "weights_wrong_divisor"],
    ["covariance_wrong_divisor", "no_ridge"],
    ["redundant_weight_counted", "triangle_miscounted"],  # at p = 2 these pass for a third
    ["full_matrix_counted", "raw_densities"],
    ["cost_recorded", "extra_iteration"],
    ["log_n_for_log_np", "redundant_weight_counted"],
    ["euclidean_distance", "spread_of_means_dropped"],
    ["initial_means_ignored", "mdl_before_fit"],
    ["covariance_wrong_divisor", "recorded_before_update"],
    ["log_n_for_log_np", "two_pi_dropped"],
    ["fresh_start_each_order", "weights_dropped"],
]


@pytest.mark.parametrize("names", sweep_of(PAIRS, PAIRS[::4]), ids=" + ".join)
def test_both_faults_are_named(graded, names):
    result = graded({"lab6.py": with_both(*(FIRST_VARIANTS[name] for name in names))})
    assert mistakes_named(result) == names


@pytest.mark.parametrize(
    ("function", "choices"),
    [
        ("log_likelihood", {"two_pi_wrong_power": 2, "weights_dropped": 0}),  # like p = 1's, at p = 2
        ("log_likelihood", {"determinant_sign": 0, "total_never_reset": 0}),
        ("run_em", {"last_value_only": 0, "stale_parameters_returned": 0}),
        ("run_em", {"recorded_before_update": 0, "early_stopping": 0}),  # it also returns its start
        ("merge_closest", {"merged_mean_unweighted": 0, "merged_weight_wrong": 2}),
    ],
)
def test_a_pair_is_told_from_those_that_resemble_it(graded, function, choices):
    variants = [FIRST_VARIANTS[name].mistake.variants()[choice] for name, choice in choices.items()]
    assert mistakes_named(graded(with_both(*variants), only=function)) == sorted(choices)


@pytest.mark.parametrize(
    ("function", "choices"),
    [
        ("log_likelihood", {"two_pi_wrong_power": 2, "ridge_inside_density": 2}),
        ("merge_closest", {"pairs_skipped": 1, "component_not_removed": 0}),
        ("merge_closest", {"distance_weights_exchanged": 4, "merged_covariance_not_normalized": 0}),
        ("estimate_order", {"cost_for_mdl": 4, "stops_when_mdl_rises": 0}),
    ],
)
def test_an_unlikely_pair_gets_no_other_pairs_name(graded, function, choices):
    variants = [FIRST_VARIANTS[name].mistake.variants()[choice] for name, choice in choices.items()]
    result = graded(with_both(*variants), only=function)
    assert subjects(result, "failed") == {function}
    assert set(mistakes_named(result)) <= set(choices)


def test_a_check_with_two_faults_gives_each_name_and_hint(graded):
    source = edited("counts / N", "counts / p", "scatter / count", "scatter / N")
    check = by_id(graded(source, only="m_step"))["m_step.values"]
    assert sorted(check.mistakes) == ["covariance_wrong_divisor", "weights_wrong_divisor"]
    assert check.mistake == check.mistakes[0]
    for mistake in (FIRST_VARIANTS[name].mistake for name in check.mistakes):
        assert mistake.name in check.message and mistake.hint in check.diagnosis.hint


@pytest.mark.parametrize(
    ("code", "names"),
    [
        (f"    assert len(weights) > 1\n{RAW}    return P\n", ["fails_with_one_component", "raw_densities"]),
        (f"{RAW}    assert np.allclose(P.sum(axis=1), 1)\n    return P\n", ["raw_densities"]),
        (f"{RAW}    return P ** 1.5\n", ["raw_densities"]),
    ],
)
def test_underflow_is_named_through_an_assertion_or_another_fault(graded, code, names):
    result = graded(edited(POSTERIOR, code), only="e_step")
    assert mistakes_named(result) == names
    assert not by_id(result)["e_step.far_points"].message.endswith("AssertionError")


def test_a_wrong_choice_with_no_name_says_which_pairs(graded):
    choice = "[pair for pair, d in zip(pairs, distances) if d <= distances[0]][-1]"
    result = graded(edited("pairs[np.argmin(distances)]", choice), only="merge_closest")
    check = by_id(result)["merge_closest.closest_pair"]
    row = check.measurements[0]
    assert f"merged components {row.got}, but" in check.message
    assert f"closest are {row.expected}" in check.message
    assert row.got != row.expected and not check.mistakes


def test_shrinkage_is_described_in_the_labs_terms(graded):
    shrunk = " * 0.99 + 0.01 * Y.var(axis=0).mean() * np.eye(p)"
    check = by_id(graded(edited(" + RIDGE * np.eye(p)", shrunk), only="m_step"))["m_step.values"]
    assert "0.99 times the expected one, plus" in check.message and not check.mistakes
    assert "The weights and means are right" in check.message


@given(st.integers(0, 2**32), st.floats(1.1e-4, 1e-3), st.sampled_from([1, 2, 6]))
def test_a_small_difference_is_never_called_a_factor_of_one(seed, size, count):
    rng = np.random.default_rng(seed)
    expected = rng.uniform(1, 2, count)
    for got in (expected * (1 + size), expected + 2 * size * np.eye(count)[0]):
        assert " 1 times" not in Quantity("P", got, expected, 1e-4).difference()


@given(st.sampled_from([variant for variant in FIRST_VARIANTS.values() if not variant.mistake.keeps_state]))
def test_the_keys_shortcuts_give_what_the_source_itself_does(variant):
    name, plain = variant.mistake.functions[0], {}
    exec(variant.source(), plain)
    case = next(case for case in public_key().cases(name) if not case.label)
    with np.errstate(all="ignore"):
        expected = output_of(plain[name], case)
        got = output_of(LINKER.function(variant.source(), name), case)
    assert repr(got) == repr(expected)
