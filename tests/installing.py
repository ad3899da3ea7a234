"""Releases, environments and sample hand-ins, for the tests of where the grader runs."""

import os
import shutil
import subprocess
import venv
from pathlib import Path
from typing import NamedTuple

from tests.conftest import ROOT, run_grader, write_files

EXAMPLES = ROOT / "examples" / "class"
# Each has a PDF and scripts. The data of the second is known only by running its script.
HAND_INS = ["all_right", "own_way_of_drawing", "wrong_cost_and_gaps"]


class Release(NamedTuple):
    kit: Path
    autograder: Path


def make_release(folder, settings="", *options):
    write_files(folder, {"course.toml": settings})
    run = run_grader("release", folder, "--settings", folder / "course.toml", *options)
    assert run.returncode == 0, run.stderr
    (kit,) = (folder / "publish").glob("*.whl")
    return Release(kit, folder / "instructor-only" / "gradescope-autograder.zip")


def copy_hand_ins(folder):
    for name in HAND_INS:
        shutil.copytree(EXAMPLES / name, folder / name)
    return folder


def variables(**changes):
    """The environment of a user, who has no checkout on Python's path."""
    kept = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONUTF8")}
    return kept | changes


def run(*command, check=True, env=None, **options):
    words = [str(word) for word in command]
    finished = subprocess.run(
        words,
        env=env or variables(),
        capture_output=True,
        text=True,
        errors="replace",
        timeout=900,
        **options,
    )
    assert not (check and finished.returncode), finished.stdout + finished.stderr
    return finished


def environment_with(folder, *requirements):
    """Returns the new environment's interpreter."""
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    run(python, "-m", "pip", "install", "-q", *requirements)
    return python


def verdicts(result):
    """What does not depend on the seed, or on the last digits of a machine's arithmetic."""
    return [(check["id"], check["status"], check["points"], check["mistakes"]) for check in result["checks"]]
