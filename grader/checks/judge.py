"""Decides, case by case, whether a function is right, and whose fault it is if not."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from grader.checks.compare import compare
from grader.checks.compose import Breakdown, Composer
from grader.checks.key import Case, Key
from grader.checks.lab import BUILT_ON
from grader.checks.quantity import Malformed, Quantity, Unreadable
from grader.checks.student import Student
from grader.intake.submission import Submission
from grader.result import EARNS_POINTS, Status
from grader.sandbox.confined import wire
from grader.sandbox.launcher import OWN_PACKAGES
from grader.sandbox.program import Failure, Returned
from grader.settings import Tolerances

Outcome = Returned | Failure
GPU_WORDS = ("CUDA", "NVIDIA", "for mps devices")


@dataclass(frozen=True)
class Verdict:
    case: Case
    outcome: Outcome
    status: Status
    quantities: list[Quantity] = field(default_factory=list)
    problem: str = ""  # for a result that could not be compared


def needs_a_person(failure: Failure) -> bool:
    if failure.kind == "no_module":
        return failure.message.partition(".")[0] not in OWN_PACKAGES
    on_gpu = any(word in failure.message for word in GPU_WORDS)
    return on_gpu or failure.kind in ("library", "ambiguous", "budget")


def verdict_on(case: Case, outcome: Outcome, expected: Any, tolerances: Tolerances) -> Verdict:
    if isinstance(outcome, Failure):
        return Verdict(case, outcome, "review" if needs_a_person(outcome) else "failed")
    try:
        quantities = compare(case, outcome, expected, tolerances)
    except Malformed as error:
        return Verdict(case, outcome, "failed", problem=str(error))
    except Unreadable as error:
        return Verdict(case, outcome, "review", problem=f"The result may be right, but {error}.")
    return Verdict(case, outcome, "passed" if all(q.agrees for q in quantities) else "failed", quantities)


class Judge:
    def __init__(self, student: Student, submission: Submission, key: Key, tolerances: Tolerances) -> None:
        self.student, self.submission, self.key, self.tolerances = student, submission, key, tolerances
        self.verdicts: dict[str, list[Verdict]] = {}
        self._way = 0  # the way of composing that last matched

    def judge(self, function: str) -> None:
        """The functions that this one is built on must have been judged."""
        # Drawn cases come first, in the key's order, as they did for the known mistakes.
        cases = sorted(self.key.cases(function), key=lambda case: (case.is_long, bool(case.label)))
        outcomes = [self.student.call(function, case.arguments) for case in cases]
        self._way = 0
        verdicts = self.verdicts[function] = []
        for case, outcome in zip(cases, outcomes, strict=True):
            verdict = verdict_on(case, outcome, case.expected, self.tolerances)
            if verdict.status != "passed" and BUILT_ON[function] and not self._is_settled(verdict):
                verdict = self._carry(verdict, verdicts)
            verdicts.append(verdict)
        statuses = {verdict.status for verdict in verdicts}
        if "blocked" in statuses and "failed" not in statuses and self._has_right_logic(function):
            verdicts[:] = [replace(v, status="carried") if v.status == "blocked" else v for v in verdicts]

    def diagnostic_verdicts(self, function: str) -> list[Verdict]:
        """Its answers on the inputs of the known mistakes, less those that a lower fault explains."""
        drawn = [verdict for verdict in self.verdicts[function] if not verdict.case.label]
        cases = self.key.cases_for_diagnosis(function)
        failures = {v.outcome.kind for v in drawn if isinstance(v.outcome, Failure)}
        if failures - {"error"} or not any(verdict.status == "failed" for verdict in drawn):
            return []
        if drawn[0].case is not cases[0]:
            if self._keeps_state(function):
                self.student.program.start_afresh()
            outcomes = [self.student.call(function, case.arguments) for case in cases]
            again = [
                verdict_on(c, o, c.expected, self.tolerances) for c, o in zip(cases, outcomes, strict=True)
            ]
            drawn = [
                new if old.status in ("passed", "failed") else old
                for old, new in zip(drawn, again, strict=True)
            ]
        return [verdict for verdict in drawn if verdict.status in ("passed", "failed")]

    def at_fault(self, function: str, status: Status = "failed") -> list[str]:
        """The functions below this one that have a case with the status."""
        return [name for name in BUILT_ON[function] if any(v.status == status for v in self.verdicts[name])]

    def _is_settled(self, verdict: Verdict) -> bool:
        """Nothing below the function can explain this."""
        if isinstance(verdict.outcome, Returned):
            return verdict.status == "review" and not self.at_fault(verdict.case.function)
        definition = self.student.program.outline.functions.get(verdict.case.function)
        broken = verdict.outcome.message.startswith(("SyntaxError", "IndentationError", "TabError"))
        own_syntax = (
            broken
            and verdict.outcome.frames[-1:]
            and verdict.outcome.frames[-1].function == verdict.case.function
        )
        return verdict.status == "review" or not definition or definition.is_stub or bool(own_syntax)

    def _carry(self, verdict: Verdict, earlier: list[Verdict]) -> Verdict:
        case = verdict.case
        faulty, doubtful = self.at_fault(case.function), self.at_fault(case.function, "review")
        statuses = {before.status for before in earlier}
        # Composing a long run takes hundreds of calls, and the small cases have already told its story.
        if "failed" in statuses and (case.is_long or not faulty):
            return verdict
        if case.is_long and faulty and statuses & {"carried", "blocked"}:
            return replace(verdict, status="blocked")
        status = self._by_composition(case, verdict.outcome)
        if status == "failed" and faulty and self._cannot_be_composed(verdict.outcome, faulty):
            status = "blocked"
        if status in ("failed", "review") or faulty:
            return replace(verdict, status=status)
        if doubtful:
            return replace(
                verdict, status="review", problem=f"It depends on {doubtful[0]}, which is in review."
            )
        problem = (
            "It puts the other functions together rightly, yet its result differs, "
            "and they passed their own checks."
        )
        return replace(verdict, status="review", problem=problem)

    def _by_composition(self, case: Case, outcome: Outcome, stand_ins: Collection[str] = ()) -> Status:
        ways = Composer(partial(self.student.call, replace=stand_ins), case).ways()
        seen: set[Status] = set()
        for index in sorted(range(len(ways)), key=lambda index: index != self._way):
            try:
                composed = ways[index]()
            except Breakdown:
                seen.add("blocked" if self._could_have_gone(case.function, index) else "failed")
                continue
            status = verdict_on(case, outcome, composed.expected, self.tolerances).status
            if status == "passed":
                self._way = index
                return "carried" if composed.is_telling else "blocked"
            seen.add(status)
        return "blocked" if "blocked" in seen else "review" if "review" in seen else "failed"

    def _could_have_gone(self, function: str, way: int) -> bool:
        """A search that never mentions run_em cannot have been stopped by it."""
        calls = self.student.program.outline.functions[function].calls
        through_run_em = function == "estimate_order" and way < 2
        return not (through_run_em and "run_em" not in calls and self.at_fault(function) == ["run_em"])

    def _cannot_be_composed(self, outcome: Outcome, faulty: list[str]) -> bool:
        """The student's own assertion caught the lower fault, or a lower function keeps state."""
        if isinstance(outcome, Failure) and outcome.frames:
            line = self.submission.locate(*outcome.frames[-1][:2]).code
            if outcome.message.startswith("AssertionError") or line.startswith("raise "):
                return True
        return any(map(self._keeps_state, faulty))

    def _keeps_state(self, function: str) -> bool:
        first = self.verdicts[function][0]
        again = self.student.call(function, first.case.arguments)
        return len({wire.encode(o.value) for o in (first.outcome, again) if isinstance(o, Returned)}) > 1

    def _has_right_logic(self, function: str) -> bool:
        drawn = [verdict for verdict in self.verdicts[function] if not verdict.case.label]
        if any(verdict.status in EARNS_POINTS for verdict in drawn):
            return True
        faulty = self.at_fault(function)
        # Stand-ins excuse wrong answers. A function that is missing or never returns blocks those above it.
        if not all(map(self.student.has_returned, faulty)):
            return False
        stand_ins = {*faulty, *BUILT_ON["run_em"]}
        statuses = [
            self._by_composition(v.case, self.student.call(function, v.case.arguments, stand_ins), stand_ins)
            for v in drawn[:2]
        ]
        return "carried" in statuses and "failed" not in statuses
