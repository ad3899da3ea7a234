"""Decides, case by case, whether a function is right, and whose fault it is if not."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from grader.intake.submission import Submission
from grader.judging.failures import needs_a_person
from grader.judging.key import Case, Key
from grader.judging.quantity import Malformed, Quantity, Unreadable
from grader.judging.rules import Breakdown, Rules, Way
from grader.judging.student import Student
from grader.result import EARNS_POINTS, Status
from grader.sandbox.confined import wire
from grader.sandbox.program import Failure, Returned

Outcome = Returned | Failure


@dataclass(frozen=True)
class Verdict:
    case: Case
    outcome: Outcome
    status: Status
    quantities: list[Quantity] = field(default_factory=list)
    problem: str = ""  # for a result that could not be compared


def verdict_on(case: Case, outcome: Outcome, expected: Any, rules: Rules) -> Verdict:
    if isinstance(outcome, Failure):
        return Verdict(case, outcome, "review" if needs_a_person(outcome) else "failed")
    try:
        quantities = rules.compare(case, outcome, expected)
    except Malformed as error:
        return Verdict(case, outcome, "failed", problem=str(error))
    except Unreadable as error:
        return Verdict(case, outcome, "review", problem=f"The result may be right, but {error}.")
    return Verdict(case, outcome, "passed" if all(q.agrees for q in quantities) else "failed", quantities)


class Judge:
    def __init__(self, student: Student, submission: Submission, key: Key, rules: Rules) -> None:
        self.student, self.submission, self.key, self.rules = student, submission, key, rules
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
            verdict = verdict_on(case, outcome, case.expected, self.rules)
            if verdict.status != "passed" and self.rules.built_on[function] and not self._is_settled(verdict):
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
            again = [verdict_on(c, o, c.expected, self.rules) for c, o in zip(cases, outcomes, strict=True)]
            drawn = [
                new if old.status in ("passed", "failed") else old
                for old, new in zip(drawn, again, strict=True)
            ]
        return [verdict for verdict in drawn if verdict.status in ("passed", "failed")]

    def at_fault(self, function: str, status: Status = "failed") -> list[str]:
        """The functions below this one that have a case with the status."""
        return [
            name
            for name in self.rules.built_on[function]
            if any(v.status == status for v in self.verdicts[name])
        ]

    def _could_affect(self, case: Case) -> list[str]:
        """The faulty functions below, less those that go wrong only on inputs unlike this one."""
        below = ((name, self.verdicts[name]) for name in self.rules.built_on[case.function])
        return [
            name
            for name, own in below
            if any(v.status == "failed" and self.rules.could_affect(v.case, case) for v in own)
        ]

    def _is_settled(self, verdict: Verdict) -> bool:
        """Nothing below the function can explain this."""
        function, outcome = verdict.case.function, verdict.outcome
        if isinstance(outcome, Returned):
            return verdict.status == "review" and not self.at_fault(function)
        is_unparsed = outcome.message.startswith(("SyntaxError", "IndentationError", "TabError"))
        is_own_syntax = is_unparsed and [frame.function for frame in outcome.frames[-1:]] == [function]
        definition = self.student.program.outline.functions.get(function)
        return verdict.status == "review" or not definition or definition.is_stub or is_own_syntax

    def _carry(self, verdict: Verdict, earlier: list[Verdict]) -> Verdict:
        case = verdict.case
        faulty, suspects = self.at_fault(case.function), self._could_affect(case)
        statuses = {before.status for before in earlier}
        if "failed" in statuses and (case.is_long or not faulty):
            return verdict
        # Composing a long run takes hundreds of calls, and the small cases have already told its story.
        is_well_formed = verdict.quantities and all(
            q.got.shape == q.expected.shape for q in verdict.quantities
        )
        if case.is_long and suspects and statuses & {"carried", "blocked"} and is_well_formed:
            return replace(verdict, status="blocked")
        status = self._by_composition(case, verdict.outcome)
        if status == "failed" and suspects and self._is_upset_from_below(verdict, suspects):
            status = "blocked"
        if status in ("failed", "review") or faulty:
            return replace(verdict, status=status)
        problem = "It puts the other functions together rightly, and they pass, yet its result differs."
        if doubtful := self.at_fault(case.function, "review"):
            problem = f"It depends on {doubtful[0]}, which is in review."
        return replace(verdict, status="review", problem=problem)

    def _by_composition(self, case: Case, outcome: Outcome, stand_ins: Collection[str] = ()) -> Status:
        ways = self.rules.ways(partial(self.student.call, stand_ins=stand_ins), case)
        seen: set[Status] = set()
        for index in sorted(range(len(ways)), key=lambda index: index != self._way):
            try:
                composed = ways[index].compose()
            except Breakdown:
                seen.add("blocked" if self._could_have_gone(case.function, ways[index]) else "failed")
                continue
            status = verdict_on(case, outcome, composed.expected, self.rules).status
            if status == "passed":
                self._way = index
                return "carried" if composed.is_telling else "blocked"
            seen.add(status)
        return "blocked" if "blocked" in seen else "review" if "review" in seen else "failed"

    def _could_have_gone(self, function: str, way: Way) -> bool:
        """Code that never mentions a function cannot have been stopped by it."""
        calls = self.student.program.outline.functions[function].calls
        return way.through in calls or self.at_fault(function) != [way.through]

    def _is_upset_from_below(self, verdict: Verdict, suspects: list[str]) -> bool:
        """Right code can miss the composition: it may assert, or trip, on what a faulty function returns."""
        outcome = verdict.outcome
        if isinstance(outcome, Failure) and outcome.frames:
            line = self.submission.locate(*outcome.frames[-1][:2]).code
            if outcome.message.startswith("AssertionError") or line.startswith("raise "):
                return True
        return self._with_stand_ins(verdict.case) == "carried" or any(map(self._keeps_state, suspects))

    def _with_stand_ins(self, case: Case) -> Status:
        """They excuse wrong answers. A function that is missing or never returns blocks those above it."""
        faulty = self.at_fault(case.function)
        if not all(map(self.student.has_returned, faulty)):
            return "blocked"
        stand_ins = {*faulty, *self.rules.always_stood_in}
        return self._by_composition(
            case, self.student.call(case.function, case.arguments, stand_ins), stand_ins
        )

    def _keeps_state(self, function: str) -> bool:
        first = self.verdicts[function][0]
        again = self.student.call(function, first.case.arguments)
        return len({wire.encode(o.value) for o in (first.outcome, again) if isinstance(o, Returned)}) > 1

    def _has_right_logic(self, function: str) -> bool:
        drawn = [verdict for verdict in self.verdicts[function] if not verdict.case.label]
        if any(verdict.status in EARNS_POINTS for verdict in drawn):
            return True
        statuses = [self._with_stand_ins(verdict.case) for verdict in drawn[:2]]
        return "carried" in statuses and "failed" not in statuses
