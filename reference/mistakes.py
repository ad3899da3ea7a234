"""The known mistakes of mistakes.toml, each made into a variant of the solution's source."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from grader.lab.functions import Sizes
from reference.placeholders import filled_in

SOLUTION = Path(__file__).with_name("lab6.py").read_text("utf-8")


@dataclass(frozen=True)
class Mistake:
    id: str
    functions: list[str]
    equation: str
    name: str
    hint: str
    edit: Sequence[str] = ()  # old, new, old, new, ...
    each: Sequence[str] = ("",)  # a variant for each of these in place of `?`
    only_when: str = "True"  # a condition on N, M and p, outside which the code is wrong in some way
    keeps_state: bool = False  # its answers depend on the calls before

    def variants(self) -> list["Variant"]:
        return [Variant(self, choice) for choice in self.each]

    def is_right_for(self, sizes: Sizes) -> bool:
        return bool(eval(self.only_when, sizes._asdict()))

    def sources(self) -> Iterator[str]:
        return (variant.source() for variant in self.variants())


class Variant(NamedTuple):
    mistake: Mistake
    choice: str

    def applied_to(self, source: str) -> str | None:
        """None if a text to find does not occur exactly once."""
        edit = self.mistake.edit
        for old, new in zip(edit[::2], edit[1::2], strict=True):
            if source.count(old) != 1:
                return None
            source = source.replace(old, new.replace("?", self.choice))
        return source

    def source(self) -> str:
        source = self.applied_to(SOLUTION)
        if source is None:
            raise ValueError(f"mistake {self.mistake.id}: each text to find must occur once in lab6.py")
        return source


def with_both(one: Variant, other: Variant) -> str | None:
    """The solution with two mistakes, or None if each rewrites the text that the other needs."""
    return other.applied_to(one.source()) or one.applied_to(other.source())


@cache
def catalogue() -> list[Mistake]:
    entries = tomllib.loads(filled_in(Path(__file__).with_name("mistakes.toml").read_text("utf-8")))
    return [Mistake(mistake_id, **entry) for mistake_id, entry in entries.items()]
