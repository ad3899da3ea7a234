"""Names a fault after the known mistake that gives the same answers. A wrong name is worse than none."""

import re

from grader.judging.judge import Verdict, verdict_on
from grader.judging.key import Case, KnownMistake
from grader.judging.rules import Rules
from grader.sandbox.program import Failure

ARITHMETIC_ERROR = re.compile(
    r"ZeroDivisionError|FloatingPointError: (?!under)|math domain error|expected a positive input"
)


def diagnose(verdicts: list[Verdict], known: list[KnownMistake], rules: Rules) -> dict[str, KnownMistake]:
    """The mistake behind each check of one function, where exactly one fits best."""
    drawn = {verdict.case: verdict for verdict in verdicts}
    wrong = [case for case, verdict in drawn.items() if verdict.status == "failed"]
    # A second mistake often shows only at the edges, so those need not match for another check's name.
    ordinary = sorted((c for c in drawn if not rules.is_edge(c)), key=lambda case: case not in wrong)
    edges = [case for case in drawn if case not in ordinary]

    def matches(mistake: KnownMistake, case: Case) -> bool:
        verdict, output = drawn[case], mistake.outputs[case]
        if isinstance(verdict.outcome, Failure):
            if output is None or verdict.outcome.kind != "error":
                return verdict.outcome.kind == "error"
            return (
                bool(ARITHMETIC_ERROR.search(verdict.outcome.message))
                and re.search("nan|inf", str(output)) is not None
            )
        if output is None:
            return verdict.status == "failed"
        return verdict_on(case, verdict.outcome, output, rules).status == "passed"

    candidates = [
        (mistake, {*ordinary, *(case for case in edges if matches(mistake, case))})
        for mistake in known
        if all(matches(mistake, case) for case in ordinary)
    ]
    named = {}
    for check in {case.check for case in drawn}:
        own = [case for case in drawn if case.check == check]
        # Where none of its own inputs failed here, the function's other checks have to speak for this one.
        evidence = {*own, *([] if set(own) & set(wrong) else drawn)}
        ranks = [
            ((len(matched), sum(mistake.outputs[case] is not None for case in matched)), mistake)
            for mistake, matched in candidates
            if evidence <= matched and _is_specific(mistake, matched, wrong, len(drawn))
        ]
        best = {mistake.id: mistake for rank, mistake in ranks if rank == max(rank for rank, _ in ranks)}
        if len(best) == 1:
            (named[check],) = best.values()
    return named


def _is_specific(mistake: KnownMistake, matched: set[Case], wrong: list[Case], total: int) -> bool:
    """It predicted a wrong value, or else exactly which cases are wrong and which are right."""
    if any(mistake.outputs[case] is not None for case in matched.intersection(wrong)):
        return True
    return 0 < len(wrong) < total == len(matched)
