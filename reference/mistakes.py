"""The known mistakes of mistakes.toml, each made into a runnable variant of the solution."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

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

    def sources(self) -> Iterator[str]:
        for choice in self.each:
            source = SOLUTION
            for old, new in zip(self.edit[::2], self.edit[1::2], strict=True):
                if source.count(old) != 1:
                    raise ValueError(f"mistake {self.id}: {old!r} must occur exactly once in lab6.py")
                source = source.replace(old, new.replace("?", choice))
            yield source


def catalogue() -> list[Mistake]:
    entries = tomllib.loads(Path(__file__).with_name("mistakes.toml").read_text("utf-8"))
    return [Mistake(mistake_id, **entry) for mistake_id, entry in entries.items()]


def load(source: str) -> dict[str, Any]:
    namespace: dict[str, Any] = {}
    for definition in source.split("\n\n\n"):
        exec(_compiled(definition), namespace)
    return namespace


@cache
def _compiled(definition: str) -> CodeType:
    """Variants share all but one or two definitions."""
    return compile(definition, "lab6.py", "exec")
