"""The zip of reports that the LMS attaches to the submissions."""

import io
import json
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, NamedTuple

from grader.files import replacing
from grader.intake.kinds import suffix

MARGINS = {".py": "# ", ".md": "    "}  # so that none of the text is code or markup


class Feedback(NamedTuple):
    name: str  # in the zip
    report: Path
    as_text: Callable[[], str]


def write_feedback_zip(path: Path, feedback: Iterable[Feedback]) -> None:
    with replacing(path) as partial, _new_zip(partial) as archive:
        for own in feedback:
            archive.writestr(own.name, _content(own))


def _new_zip(file: Path | IO[bytes]) -> zipfile.ZipFile:
    return zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)


def _content(feedback: Feedback) -> bytes | str:
    """Canvas delivers feedback under the name of one of the student's files, so it has to be of that kind."""
    kind = suffix(feedback.name)
    if kind == ".html":
        return feedback.report.read_bytes()
    if kind == ".zip":
        packed = io.BytesIO()
        with _new_zip(packed) as archive:
            archive.write(feedback.report, "feedback.html")
        return packed.getvalue()
    lines = feedback.as_text().splitlines()
    if kind == ".ipynb":
        cell = {"cell_type": "raw", "metadata": {}, "source": "\n".join(lines)}
        return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    margin = MARGINS.get(kind, "")
    return "".join(f"{margin}{line}".rstrip() + "\n" for line in lines)
