"""Computes what the known mistakes return on the public inputs, alone and in pairs."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice
from typing import Any, NamedTuple

import numpy as np

from grader.judging.key import Case, Key
from grader.lab import stand_ins
from grader.lab.edges import is_edge
from grader.lab.functions import sizes_of, work
from grader.lab.rules import LabRules
from reference.lab6 import Array
from reference.mistakes import SOLUTION, Variant, catalogue, with_both
from reference.variants import Function, Linker

CLEARLY = 1e-3  # a relative difference
CHECKS_ON_STAND_INS = ("mdl.values", "mdl.dimensions", "run_em.iterations", "estimate_order.small_searches")


class Pairing(NamedTuple):
    """A function's pairs are built when it first has a fault with no name, so these trade time for reach."""

    effort: int  # the most that a pair's ranks among their variants, times its calls, may come to
    # On how many inputs each of the two must show. One number, a choice among three pairs of components,
    # or the order at which a search stops, can agree by chance, where a whole array cannot.
    probes: int


PAIRING = {
    "e_step": Pairing(effort=6, probes=1),
    "m_step": Pairing(effort=6, probes=1),
    "log_likelihood": Pairing(effort=6, probes=2),
    "run_em": Pairing(effort=8, probes=1),
    "mdl": Pairing(effort=60, probes=9),
    "merge_closest": Pairing(effort=10, probes=24),
    "estimate_order": Pairing(effort=4, probes=2),
}


class Single(NamedTuple):
    variant: Variant
    outputs: list[Any]  # for each case; None stands for any wrong answer


def build_singles(function: str, key: Key) -> list[Any]:
    return _rows(Linker({}), _variants_of(function), key.drawn_public_cases(function))


def build_pairs(function: str, key: Key) -> list[Any]:
    known = zip(_variants_of(function), key.mistakes(function).singles, strict=True)
    singles = [Single(variant, list(mistake.outputs.values())) for variant, mistake in known]
    with np.errstate(all="ignore"):
        return list(_pairs(Linker({}), singles, key.drawn_public_cases(function)))


def build_on_stand_ins(function: str, key: Key) -> dict[str, Any]:
    """For naming a caller's mistake when the functions below it have faults of their own."""
    linker = Linker({name: getattr(stand_ins, name) for name in LabRules.stood_in_for_naming})
    solution, cases = linker.function(SOLUTION, function), key.drawn_public_cases(function)
    numbers = [number for number, case in enumerate(cases) if case.check in CHECKS_ON_STAND_INS]
    chosen = [cases[number] for number in numbers]
    return {
        "cases": numbers,
        "expected": [output_of(solution, case) for case in chosen],
        "singles": _rows(linker, [v for v in _variants_of(function) if v.mistake.edit], chosen),
    }


def _variants_of(function: str) -> list[Variant]:
    return [v for mistake in catalogue() if function in mistake.functions for v in mistake.variants()]


def _rows(linker: Linker, variants: list[Variant], cases: list[Case]) -> list[Any]:
    rows = []
    with np.errstate(all="ignore"):
        for variant in variants:
            mistake = variant.mistake
            wording = [mistake.name, mistake.equation, mistake.hint]
            rows.append([mistake.id, wording, _outputs(linker, variant, cases)])
    return rows


def _outputs(linker: Linker, variant: Variant, cases: list[Case]) -> list[Any]:
    """In the order in which a student's code meets the cases, since a mistake may keep state."""
    mistake = variant.mistake
    if not mistake.edit:
        return [case.expected if mistake.is_right_for(sizes_of(case)) else None for case in cases]
    function = linker.function(variant.source(), cases[0].function)
    return [output_of(function, case) for case in cases]


def output_of(function: Function, case: Case) -> Any:
    with suppress(ValueError, IndexError, TypeError, NameError):
        return function(*case.arguments)
    return None


def _pairs(linker: Linker, singles: list[Single], cases: list[Case]) -> Iterator[list[Any]]:
    """Rows of two singles' numbers, and of what the pair returns by the number of the case."""
    preferred = sorted(range(len(cases)), key=lambda number: _preference(cases[number]))
    probes = {
        number: _told_from_others(single, own, singles, preferred)
        for number, single in enumerate(singles)
        if (own := _probes(single, cases, preferred))
    }
    for first, second in combinations(probes, 2):
        one, other = singles[first].variant, singles[second].variant
        numbers = sorted({*probes[first], *probes[second]})
        if one.mistake is other.mistake or not _is_worth_building(one, other, numbers, cases[0].function):
            continue
        if source := with_both(one, other):
            if one.mistake.keeps_state or other.mistake.keeps_state:
                numbers = list(range(max(numbers) + 1))  # its answers depend on every call before
            both = linker.function(source, cases[0].function)
            outputs = {number: output_of(both, cases[number]) for number in numbers}
            if all(output is not None for output in outputs.values()):
                yield [first, second, outputs]


def _is_worth_building(one: Variant, other: Variant, probes: list[int], function: str) -> bool:
    """The less likely the variants, the fewer calls their pair may cost."""
    return (_rank(one) + _rank(other)) * len(probes) <= PAIRING[function].effort


def _rank(variant: Variant) -> int:
    return variant.mistake.each.index(variant.choice)


def _probes(single: Single, cases: list[Case], preferred: list[int]) -> list[int]:
    """The cases on which to know its pairs. One that gives NaN is named without them."""
    if not single.variant.mistake.edit:
        return []
    answered = (n for n in preferred if single.outputs[n] is not None)
    showing = (n for n in answered if differ(single.outputs[n], cases[n].expected))
    numbers = list(islice(showing, PAIRING[cases[0].function].probes))
    if not numbers or not all(np.isfinite(array).all() for array in _arrays(single.outputs[numbers[0]])):
        return []
    match cases[numbers[0]].check:
        case "m_step.ridge":  # only the single point tells some of the ridge's mistakes apart
            return numbers + [n for n, case in enumerate(cases) if case.check == "m_step.single_point"]
        case "merge_closest.merged_component":  # no choice is involved
            return numbers[:1]
    return numbers


def _told_from_others(
    single: Single, probes: list[int], singles: list[Single], preferred: list[int]
) -> list[int]:
    """Adds a case for each other mistake that gives the same answers on these, as many do when p = 2.
    Without it, that mistake's pairs would pass for this one's."""
    probes = list(probes)
    for other in singles:
        if other.variant.mistake is single.variant.mistake or not other.variant.mistake.edit:
            continue
        telling = (n for n in [*probes, *preferred] if differ(single.outputs[n], other.outputs[n]))
        number = next((n for n in telling if n in probes or single.outputs[n] is not None), None)
        if number is not None and number not in probes:
            probes.append(number)
    return probes


def _preference(case: Case) -> tuple[bool, bool, int]:
    """Ordinary and small inputs first, but one component, or a run that soon settles, hides too much."""
    may_settle = case.function == "run_em" and case.check != "run_em.random_starts"
    hides = sizes_of(case).M == 1 or may_settle
    return is_edge(case), hides, work(case.function, case.arguments)


def _arrays(value: Any) -> list[Array]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [array for item in value for array in _arrays(item)]
    return [np.asarray(value)]


def differ(output: Any, other: Any) -> bool:
    if output is None or other is None:
        return output is not other
    arrays, others = _arrays(output), _arrays(other)
    if [array.shape for array in arrays] != [array.shape for array in others]:
        return True
    return any(_differ(one, two) for one, two in zip(arrays, others, strict=True))


def _differ(one: Array, other: Array) -> bool:
    if not np.isfinite(other).all():
        one, other = (np.nan_to_num(array, nan=-1, posinf=-2, neginf=-3) for array in (one, other))
    return not np.abs(one - other).max() <= CLEARLY * np.abs(other).max()
