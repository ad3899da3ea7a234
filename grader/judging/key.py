"""The answer key: inputs, expected values, and what each known mistake returns. Plain data throughout."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from grader.result import Diagnosis
from grader.sandbox.confined import wire


@dataclass(eq=False)
class Case:
    check: str
    function: str
    label: str  # names an input from the handout; an input drawn from the seed has none
    arguments: list[Any]
    expected: Any
    description: str
    is_long: bool  # one of the handout's experiments, which takes as long as all the small cases
    given: dict[Any, Any]  # anything else that the lab's comparison needs

    def __str__(self) -> str:
        return self.description


class Check(NamedTuple):
    id: str
    function: str
    title: str
    tested: str
    cases: list[Case]


class KnownMistake(NamedTuple):
    id: str
    diagnosis: Diagnosis
    outputs: dict[Case, Any]  # None stands for any wrong answer


class Key:
    """Holds its parts encoded, so that it is cheap to store and send, and decodes each on first use.

    Points rest on the private checks, where there are any. Mistakes are always named on the public
    ones, so a student and a marker see the same diagnosis, and a new seed costs little.
    """

    def __init__(self, parts: dict[str, bytes]) -> None:
        self.parts = parts

    def _checks(self, part: str) -> list[Check]:
        return [
            Check(
                check["id"],
                check["id"].partition(".")[0],
                check["title"],
                check["tested"],
                [Case(check["id"], **case) for case in check["cases"]],
            )
            for check in wire.decode(self.parts[part])
        ]

    @cached_property
    def public_checks(self) -> list[Check]:
        return self._checks("public_checks")

    @cached_property
    def checks(self) -> list[Check]:
        return self._checks("private_checks") if "private_checks" in self.parts else self.public_checks

    def cases(self, function: str) -> list[Case]:
        return [case for check in self.checks if check.function == function for case in check.cases]

    def cases_for_diagnosis(self, function: str) -> list[Case]:
        checks = [check for check in self.public_checks if check.function == function]
        return [case for check in checks for case in check.cases if not case.label]

    @cached_property
    def mistakes(self) -> dict[str, list[KnownMistake]]:
        known = {}
        for function, variants in wire.decode(self.parts["mistakes"]).items():
            cases = self.cases_for_diagnosis(function)
            known[function] = [
                KnownMistake(mistake_id, Diagnosis(*wording), dict(zip(cases, outputs, strict=True)))
                for mistake_id, wording, outputs in variants
            ]
        return known

    @cached_property
    def handout(self) -> dict[str, Any]:
        return dict(wire.decode(self.parts["handout"]))
