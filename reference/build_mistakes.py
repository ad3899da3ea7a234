"""Computes what the known mistakes return on the public inputs, alone and in pairs."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice
from typing import Any, NamedTuple

import numpy as np

from grader.judging.key import Case, Key
from grader.lab import stand_ins
from grader.lab.functions import sizes_of, work
from grader.lab.rules import LabRules
from reference.lab6 import Array
from reference.mistakes import SOLUTION, Variant, catalogue, with_both
from reference.variants import Function, Linker

CLEARLY = 1e-3  # a relative difference
CHECKS_ON_STAND_INS = ("mdl.values", "mdl.dimensions", "run_em.iterations", "estimate_order.small_searches")


class Pairing(NamedTuple):
    """Every pair is built on a first run, so these trade time for reach."""

    # Of each mistake, how many go with another's first variant. One fewer go with its second, and so on.
    variants: int
    # On how many inputs each of the two must show. One number, or a choice among three pairs of
    # components, can agree by chance, where a whole array cannot.
    probes: int


PAIRING = {
    "e_step": Pairing(variants=2, probes=1),
    "m_step": Pairing(variants=3, probes=1),
    "log_likelihood": Pairing(variants=2, probes=2),
    "run_em": Pairing(variants=4, probes=1),
    "mdl": Pairing(variants=5, probes=9),
    "merge_closest": Pairing(variants=1, probes=8),
    "estimate_order": Pairing(variants=3, probes=1),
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
        return [c.expected if eval(mistake.only_when, sizes_of(c)._asdict()) else None for c in cases]
    function = linker.function(variant.source(), cases[0].function)
    return [output_of(function, case) for case in cases]


def output_of(function: Function, case: Case) -> Any:
    with suppress(ValueError, IndexError, TypeError, NameError):
        return function(*case.arguments)
    return None


def _pairs(linker: Linker, singles: list[Single], cases: list[Case]) -> Iterator[list[Any]]:
    """Rows of two singles' numbers, and of what the pair returns by the number of the case."""
    probes = {number: _probes(single, cases) for number, single in enumerate(singles)}
    for first, second in combinations([number for number in probes if probes[number]], 2):
        one, other = singles[first].variant, singles[second].variant
        is_likely = _rank(one) + _rank(other) < PAIRING[cases[0].function].variants
        source = with_both(one, other) if is_likely and one.mistake is not other.mistake else None
        if source:
            both = linker.function(source, cases[0].function)
            outputs = {n: output_of(both, cases[n]) for n in sorted({*probes[first], *probes[second]})}
            if all(output is not None for output in outputs.values()):
                yield [first, second, outputs]


def _rank(variant: Variant) -> int:
    return variant.mistake.each.index(variant.choice)


def _probes(single: Single, cases: list[Case]) -> list[int]:
    """The cases on which to know its pairs. One that gives NaN is named without them, and a pair
    that keeps state could not be known from a few calls."""
    if not single.variant.mistake.edit or single.variant.mistake.keeps_state:
        return []
    numbers = list(islice(_cases_that_show(single, cases), PAIRING[cases[0].function].probes))
    if not numbers or not all(np.isfinite(array).all() for array in _arrays(single.outputs[numbers[0]])):
        return []
    match cases[numbers[0]].check:
        case "m_step.ridge":  # only the single point tells some of the ridge's mistakes apart
            return numbers + [n for n, case in enumerate(cases) if case.check == "m_step.single_point"]
        case "merge_closest.merged_component":  # no choice is involved
            return numbers[:1]
    return numbers


def _cases_that_show(single: Single, cases: list[Case]) -> Iterator[int]:
    """Ordinary and small inputs first, but one component, or a run that soon settles, hides too much."""

    def preference(number: int) -> tuple[bool, bool, int]:
        case = cases[number]
        may_settle = case.function == "run_em" and case.check != "run_em.random_starts"
        hides = sizes_of(case).M == 1 or may_settle
        return LabRules.is_edge(case), hides, work(case.function, case.arguments)

    for number in sorted(range(len(cases)), key=preference):
        output = single.outputs[number]
        if output is not None and differ(output, cases[number].expected):
            yield number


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
    pairs = zip(arrays, others, strict=True)
    return not all(np.abs(one - two).max() <= CLEARLY * np.abs(two).max() for one, two in pairs)
