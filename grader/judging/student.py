"""Calls a student's functions with the array type that they take and a time limit that suits their speed."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from grader.judging.rules import Rules
from grader.sandbox.program import Allowance, Failure, Program, Returned
from grader.settings import Limits

OUTPUT_BYTES_PER_WORK = 500
COSTLY_FAILURES = {"timeout", "memory", "output", "too_large"}
MAX_COSTLY_FAILURES = 2


class Student:
    def __init__(self, program: Program, rules: Rules, limits: Limits) -> None:
        self.program, self.rules, self.limits = program, rules, limits
        self.changed_arguments: dict[str, set[str]] = {}
        self._forms = ["numpy", "float64", "float32"] if program.outline.uses_torch else ["numpy"]
        self._form: dict[str, str] = {}  # for each function that has returned at least once
        self._largest_work: dict[str, int] = {}
        self._rate: dict[str, float] = {}  # seconds per unit of work, in the largest call
        self._costly_failures: Counter[str] = Counter()
        self._given_up: dict[str, Failure] = {}

    def form(self, function: str) -> str:
        return self._form.get(function, self._forms[0])

    def has_returned(self, function: str) -> bool:
        return function in self._form

    def call(
        self, function: str, arguments: Sequence[Any], stand_ins: Collection[str] = ()
    ) -> Returned | Failure:
        """`stand_ins` names the functions that are replaced during this call."""
        definition = self.program.outline.functions.get(function)
        for name in [function, *(definition.calls if definition else [])]:
            if (
                name in self._given_up
                and name not in stand_ins
                and (name == function or not self.has_returned(name))
            ):
                return self._given_up[name]
        work = self.rules.work(function, arguments)
        seconds = self.limits.call_seconds + self.limits.slack * self._seconds_per_work(function) * work
        allowance = Allowance(
            seconds,
            (self.limits.output_megabytes << 20) + OUTPUT_BYTES_PER_WORK * work,
            self.rules.result_bytes(function, work),
        )
        replacements = [self.rules.stand_ins, sorted(stand_ins)] if stand_ins else None
        failures = []
        for form in dict.fromkeys([self.form(function), *self._forms]):
            outcome = self.program.call(function, arguments, form, allowance, replacements)
            if isinstance(outcome, Returned):
                if not stand_ins:
                    self._learn(function, form, work, outcome)
                return outcome
            if outcome.kind != "error":
                return self._count(function, outcome)
            failures.append(outcome)
        # The type that the code takes is the one with which it got furthest.
        if not self.has_returned(function):
            return max(failures, key=_progress)
        return failures[0]

    def _learn(self, function: str, form: str, work: int, outcome: Returned) -> None:
        self._form[function] = form
        if work >= self._largest_work.get(function, 0):
            self._largest_work[function], self._rate[function] = work, outcome.seconds / work
        names = [
            name
            for index, name in enumerate(self.rules.arguments[function])
            if index in outcome.changed_arguments
        ]
        if names:
            self.changed_arguments.setdefault(function, set()).update(names)

    def _count(self, function: str, failure: Failure) -> Failure:
        if failure.kind in COSTLY_FAILURES:
            self._costly_failures[function] += 1
            if not self.has_returned(function) or self._costly_failures[function] >= MAX_COSTLY_FAILURES:
                self._given_up[function] = replace(failure, is_earlier=True)
        return failure

    def _seconds_per_work(self, function: str) -> float:
        """From the largest call so far, in which fixed overheads count least."""
        steps = self.rules.steps_of(function)
        return max(self._rate.get(function, 0), sum(self._rate.get(name, 0) for name in steps))


def _progress(failure: Failure) -> tuple[bool, list[int]]:
    about_types = any(word in failure.message for word in ("numpy.ndarray", "Tensor", "dtype", "scalar type"))
    return not about_types, [frame.line for frame in failure.frames]
