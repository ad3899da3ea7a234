"""The words that the validator knows, read from vocabulary.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path

from grader.lab.specs.models import Model, Part, Role


class Function(Model):
    title: str
    topic: str
    equations: list[int]
    enough: list[set[int]]
    related: set[int]
    results: list[str] = []
    invariant: str


class Result(Model):
    """Something that is returned, and is not one of the lab's arrays."""

    wording: str
    wanted: str


class Claim(Model):
    functions: list[str]
    part: Part = "invariants"
    is_true: bool
    about: str = ""
    unless: str = ""
    wordings: list[str]
    opposites: list[str] = []
    mistake: str
    truth: str
    examples: list[str]
    denials: list[str] = []


class Vocabulary(Model):
    terms: dict[str, str]
    labels: dict[Role, str]
    label_words: dict[Role, str]
    arguments: dict[str, str]
    results: dict[str, Result]
    functions: dict[str, Function]
    doubts: dict[str, str]
    claims: dict[str, Claim]


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(**tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")))


@cache
def pattern(*wordings: str) -> re.Pattern[str]:
    """Matches any of the wordings, in either case. `{name}` stands for a term. Compiled when first used."""
    return re.compile(_expanded("|".join(wordings)) or "(?!)", re.IGNORECASE)


def says(wording: str, text: str) -> bool:
    return pattern(wording).search(text) is not None


def _expanded(wording: str) -> str:
    terms = vocabulary().terms
    one_line = re.sub(r"\n *", "", wording)
    return re.sub(r"\{([a-z_]+)\}", lambda term: f"(?:{_expanded(terms[term[1]])})", one_line)
