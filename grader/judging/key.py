"""The answer key: inputs, expected values, and what each known mistake returns. Plain data throughout."""

from dataclasses import dataclass, replace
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


class KnownPair(NamedTuple):
    mistakes: tuple[KnownMistake, KnownMistake]
    outputs: dict[Case, Any]  # on a few cases only


class Catalogue:
    """What the known mistakes of one function return on its drawn public cases."""

    def __init__(self, tables: dict[str, bytes], cases: list[Case]) -> None:
        self._tables, self._cases = tables, cases

    @cached_property
    def singles(self) -> list[KnownMistake]:
        rows = zip(self._table("wordings"), self._table("singles"), strict=True)
        return [
            KnownMistake(mistake_id, Diagnosis(*wording), dict(zip(self._cases, outputs, strict=True)))
            for (mistake_id, *wording), outputs in rows
        ]

    @cached_property
    def pairs(self) -> list[KnownPair]:
        return [
            KnownPair(
                (self.singles[first], self.singles[second]),
                {self._cases[number]: output for number, output in outputs.items()},
            )
            for first, second, outputs in self._table("pairs")
        ]

    @cached_property
    def on_stand_ins(self) -> tuple[list[Case], list[KnownMistake]]:
        """Some cases and the mistakes again, with stand-ins in place of the functions below."""
        table = self._table("on_stand_ins")
        rows = zip(table["cases"], table["expected"], strict=True)
        cases = [replace(self._cases[number], expected=expected) for number, expected in rows]
        return cases, [
            self.singles[number]._replace(outputs=dict(zip(cases, outputs, strict=True)))
            for number, outputs in table["singles"]
        ]

    def _table(self, name: str) -> Any:
        return wire.decode(self._tables[name])


class Key:
    """Holds its parts encoded, so that it is cheap to store and send, and decodes each on first use.

    Points rest on the private checks, where there are any. Mistakes are always named on the public
    ones, so a student and a marker see the same diagnosis, and a new seed costs little.
    """

    def __init__(self, parts: dict[str, bytes]) -> None:
        self.parts = parts
        self.is_private = "private_checks" in parts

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
        return self._checks("private_checks") if self.is_private else self.public_checks

    def cases(self, function: str) -> list[Case]:
        return [case for check in self.checks if check.function == function for case in check.cases]

    def public_cases(self, function: str) -> list[Case]:
        """Each has the place, check and sizes that its twin has in `cases`."""
        return [case for check in self.public_checks if check.function == function for case in check.cases]

    @cached_property
    def mistakes(self) -> dict[str, Catalogue]:
        return {
            function: Catalogue(tables, [case for case in self.public_cases(function) if not case.label])
            for function, tables in wire.decode(self.parts["mistakes"]).items()
        }

    @cached_property
    def handout(self) -> dict[str, Any]:
        return dict(wire.decode(self.parts["handout"]))
