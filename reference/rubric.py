"""The rubrics and model answers of rubric.toml, and the model specifications."""

import tomllib
from pathlib import Path
from typing import Any

from grader.installation import ROOT
from reference.placeholders import filled_in


def read_rubric() -> dict[str, dict[str, Any]]:
    return tomllib.loads(filled_in(Path(__file__).with_name("rubric.toml").read_text("utf-8")))


def specification_of(function: str) -> str:
    return (ROOT / "specs" / f"{function}.md").read_text("utf-8")
