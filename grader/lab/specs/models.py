"""A specification as the validator sees it. `python -m grader.lab.specs.models` prints the JSON schema."""

import json
from typing import Literal

from pydantic import BaseModel, Field

Role = Literal["signature", "purpose", "inputs", "outputs", "interface", "invariants", "prose"]


class Passage(BaseModel):
    """One statement: a paragraph, a list item, a table row or a labelled line."""

    line: int = Field(ge=1)
    text: str = Field(description="With markup and LaTeX reduced to plain text.")
    role: Role = Field(description="From the label above it. `interface` is inputs and outputs together.")
    is_placeholder: bool = False


class Specification(BaseModel):
    """What one file says about one function."""

    function: str
    file: str
    line: int = Field(ge=1)
    is_docstring: bool = False
    passages: list[Passage] = []
    shared: list[Passage] = Field(
        default=[], description="Text for all functions, such as a table of shapes."
    )

    def written(self, *roles: Role) -> list[Passage]:
        """The passages with these roles, or with any, apart from placeholders."""
        return [p for p in self.passages if not p.is_placeholder and (not roles or p.role in roles)]

    def line_of(self, *roles: Role) -> int:
        return next((passage.line for passage in self.passages if passage.role in roles), self.line)


class Gap(BaseModel):
    """Something to add or put right."""

    line: int
    text: str
    is_certain: bool = Field(default=True, description="If not, a person decides.")


def schema() -> str:
    return json.dumps(Specification.model_json_schema(), indent=2) + "\n"


if __name__ == "__main__":
    print(schema(), end="")
