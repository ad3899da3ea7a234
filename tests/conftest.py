import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from grader.answers import private_key
from grader.grade import grade
from grader.intake.submission import Submission
from grader.sandbox.launcher import Sandbox
from grader.settings import load_settings
from reference.mistakes import SOLUTION

ROOT = Path(__file__).parent.parent
SPECS = "\n".join(path.read_text("utf-8") for path in sorted((ROOT / "specs").glob("*.md")))

hypothesis_settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
hypothesis_settings.load_profile("quick")
# A test's own `grader check` must not write to the job that runs the tests.
for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY"):
    os.environ.pop(name, None)


def needs(available, what):
    """Optional on a developer's machine, and required in CI."""
    if not available:
        (pytest.fail if os.environ.get("GRADER_REQUIRE_ALL") else pytest.skip)(f"needs {what}")


def sweep_of(items, sample):
    """Parameters for a test. A plain run takes the sample, and `-m sweep` the rest."""
    return [item if item in sample else pytest.param(item, marks=pytest.mark.sweep) for item in items]


def edited(*pairs, source=SOLUTION):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


def with_prelude(function, code):
    """The solution, with code that runs at the start of each call of one function."""
    body = "".join(f"    {line}\n" for line in code.split("\n"))
    return f"{SOLUTION}\n\n_right = {function}\n\n\ndef {function}(*args):\n{body}    return _right(*args)\n"


def subjects(result, status):
    return {check.subject for check in result.with_status(status) if not check.subject.startswith("spec.")}


def by_id(result):
    return {check.id: check for check in result.checks}


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def run_grader(*arguments, **options):
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def stored(out, submission):
    return json.loads((out / "submissions" / submission / "result.json").read_bytes())


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox() as started:
        yield started


@pytest.fixture(scope="session")
def key():
    return private_key(20270102)


@pytest.fixture(scope="session")
def graded(sandbox, key):
    """Grades source text, or a dict of files, with the model specifications unless others are given."""

    def run(files, settings=None, client=None, only=None):
        files = {"lab6.py": files, "specs.md": SPECS} if isinstance(files, str) else files
        contents = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
        submission = Submission("sample", contents)
        return grade(submission, key, settings or load_settings(), client or sandbox.client, only).result

    return run
