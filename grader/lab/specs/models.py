"""A specification as the validator sees it. `python -m grader.lab.specs.models` prints the JSON schema."""

import json
from enum import IntEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from grader.result import Region

Part = Literal["purpose", "shapes", "invariants"]
Role = Literal["title", "purpose", "inputs", "outputs", "interface", "invariants", "prose"]
Source = Literal["document", "docstring", "pdf"]


class Leaning(IntEnum):
    """What a doubt suggests. The lowest decides."""

    WRONG = 0  # there is evidence of a fault, or no text at all that could be the part
    UNSURE = 1
    RIGHT = 2  # only the wording was not recognised


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Statement(Model):
    """A sentence, a list item or a table's row."""

    file: str
    line: int
    page: int | None = None
    text: str = Field(description="With markup and LaTeX reduced to plain text.")
    passage: str = Field(description="The paragraph, item or row that it is part of, to quote.")
    role: Role = Field(description="From the label above it. `interface` is inputs and outputs together.")


class Specification(Model):
    """What one place says about one function."""

    function: str
    source: Source
    regions: list[Region] = Field(default=[], description="Where it is, in a PDF.")
    statements: list[Statement] = []
    blanks: list[Statement] = Field(default=[], description="The template's prompts, and empty sections.")
    placeholders: list[Statement] = Field(default=[], description="The student's own, such as `TBD`.")
    shared: list[Statement] = Field(default=[], description="Text for all functions, such as a glossary.")

    def under(self, *roles: Role) -> list[Statement]:
        return [statement for statement in self.statements if statement.role in roles]


class Doubt(Model):
    """A reason not to confirm a part."""

    kind: str = Field(description="The name of a doubt or a claim in the vocabulary.")
    text: str = Field(description="What would settle it.")
    statement: Statement | None = None
    leaning: Leaning = Leaning.WRONG


def unsure(kind: str, text: str, statement: Statement | None) -> Doubt:
    return Doubt(kind=kind, text=text, statement=statement, leaning=Leaning.UNSURE)


class Verdict(Model):
    """One part is confirmed if there is no doubt."""

    evidence: list[Statement]
    doubts: list[Doubt] = []


def schema() -> str:
    return json.dumps(Specification.model_json_schema(), indent=2) + "\n"


if __name__ == "__main__":
    print(schema(), end="")
