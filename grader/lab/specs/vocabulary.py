"""The words that the validator knows, read from vocabulary.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from grader.lab.specs.models import Part, Role


class Function(NamedTuple):
    title: str
    topic: str
    equations: list[int]
    enough: list[list[int]]
    related: list[int]
    invariant: str
    results: list[str] = []


class Result(NamedTuple):
    """Something that is returned, and is not one of the lab's arrays."""

    wording: str
    wanted: str


class Claim(NamedTuple):
    functions: list[str]
    is_true: bool
    wordings: list[str]
    mistake: str
    truth: str
    examples: list[str]
    part: Part = "invariants"
    about: str = ""
    unless: str = ""
    opposites: list[str] = []
    denials: list[str] = []


class Vocabulary(NamedTuple):
    terms: dict[str, str]
    labels: dict[Role, str]
    arguments: dict[str, str]
    results: dict[str, Result]
    functions: dict[str, Function]
    doubts: dict[str, str]
    claims: dict[str, Claim]


@cache
def vocabulary() -> Vocabulary:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    for table, record in (("results", Result), ("functions", Function), ("claims", Claim)):
        tables[table] = {name: record(**fields) for name, fields in tables[table].items()}
    return Vocabulary(**tables)


@cache
def pattern(*wordings: str) -> re.Pattern[str]:
    """Matches any of the wordings, in either case. `{name}` stands for a term. Compiled when first used."""
    return re.compile(_expanded("|".join(wordings)) or "(?!)", re.IGNORECASE | re.ASCII)


def says(wording: str, text: str) -> bool:
    return pattern(wording).search(text) is not None


def _expanded(wording: str) -> str:
    terms = vocabulary().terms
    one_line = re.sub(r"\n *", "", wording)
    return re.sub(r"\{([a-z_]+)\}", lambda term: f"(?:{_expanded(terms[term[1]])})", one_line)
