"""A specification as the validator sees it. `python -m grader.lab.specs.models` prints the JSON schema."""

import json
from functools import cached_property

from pydantic import BaseModel, ConfigDict, Field

from grader.lab.specs.equations import cited
from grader.lab.specs.shapes import has_shape
from grader.lab.specs.sources import Source
from grader.lab.specs.vocabulary import Role, pattern
from grader.result import Region


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Statement(Model):
    """A sentence, a list item or a table's row."""

    file: str
    line: int
    page: int | None = None
    text: str = Field(description="With markup and LaTeX reduced to plain text.")
    passage: str = Field(description="The paragraph, item or row that it is part of, to quote.")
    role: Role = Field(description="From the label above it. `interface` is inputs and outputs together.")

    @cached_property
    def has_shape(self) -> bool:
        return has_shape(self.text)

    @cached_property
    def equations(self) -> set[int]:
        return cited(self.text)

    @cached_property
    def is_about_a_result(self) -> bool:
        return self.role == "outputs" or self.before_the_result != self.text

    @cached_property
    def before_the_result(self) -> str:
        return pattern("{gives}").split(self.text, maxsplit=1)[0]


class Specification(Model):
    """What one place says about one function."""

    function: str
    source: Source
    regions: list[Region] = Field(description="Where it is, in a PDF.")
    statements: list[Statement]
    blanks: list[Statement] = Field(description="The template's prompts, and empty sections.")
    placeholders: list[Statement] = Field(description="The student's own, such as `TBD`.")
    shared: list[str] = Field(description="Text for all functions, such as a glossary.")

    @property
    def last_shape(self) -> int:
        return max((index for index, s in enumerate(self.statements) if s.has_shape), default=0)

    def under(self, *roles: Role) -> list[Statement]:
        return [statement for statement in self.statements if statement.role in roles]


def schema() -> str:
    return json.dumps(Specification.model_json_schema(), indent=2) + "\n"


if __name__ == "__main__":
    print(schema(), end="")
