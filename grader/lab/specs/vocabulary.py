"""The words that the validator knows, read from vocabulary.toml and claims.toml."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

Part = Literal["purpose", "shapes", "invariants"]
Role = Literal["title", "purpose", "inputs", "outputs", "interface", "invariants", "prose"]


class Function(NamedTuple):
    title: str
    ideas: dict[str, str]
    acts: list[str]
    other_jobs: str
    equations: list[int]
    enough: list[list[int]]
    related: list[int]
    invariant: str
    results: dict[str, str] = {}


class Claim(NamedTuple):
    functions: list[str]
    is_true: bool
    wordings: list[str]
    mistake: str
    truth: str
    examples: list[str]
    part: Part = "invariants"
    is_a_size: bool = False
    about: str = ""
    unless: str = ""
    opposites: list[str] = []
    denials: list[str] = []


class Vocabulary(NamedTuple):
    terms: dict[str, str]
    labels: dict[Role, str]
    arguments: dict[str, str]
    acts: dict[str, str]
    functions: dict[str, Function]
    doubts: dict[str, str]


@cache
def vocabulary() -> Vocabulary:
    tables = _read("vocabulary.toml")
    tables["functions"] = {name: Function(**fields) for name, fields in tables["functions"].items()}
    return Vocabulary(**tables)


@cache
def claims() -> dict[str, Claim]:
    return {name: Claim(**fields) for name, fields in _read("claims.toml").items()}


@cache
def pattern(*wordings: str) -> re.Pattern[str]:
    """Matches any of the wordings, in either case. `{name}` stands for a term. Compiled when first used."""
    return re.compile(_expanded("|".join(wordings)) or "(?!)", re.IGNORECASE | re.ASCII)


@lru_cache(4096)
def says(wording: str, text: str) -> bool:
    return bool(wording and pattern(wording).search(text))


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))


def _expanded(wording: str) -> str:
    terms = vocabulary().terms
    one_line = re.sub(r"\n *", "", wording)
    return re.sub(r"\{([a-z_]+)\}", lambda term: f"(?:{_expanded(terms[term[1]])})", one_line)
