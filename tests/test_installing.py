"""The instructor's copy, installed afresh."""

import subprocess
import tomllib
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from reference.mistakes import SOLUTION
from tests.conftest import ROOT, SPECS, needs, run_grader, stored, write_files
from tests.installing import HAND_INS, copy_hand_ins, environment_with, run, variables, verdicts
from tests.test_cluster import cluster

pytestmark = pytest.mark.installs
THIEF = """
import numpy, pathlib
exec((pathlib.Path(numpy.__file__).parents[1] / "reference/lab6.py").read_text(), stolen := {})
e_step = stolen["e_step"]
"""


def test_installed_from_git_it_grades_and_hides_its_reference(tmp_path):
    needs((ROOT / ".git").exists(), "a git checkout")
    python = environment_with(tmp_path / "env", f"git+{ROOT.as_uri()}")
    write_files(tmp_path, {"class/a/lab6.py": SOLUTION, "class/a/specs.md": SPECS, "class/b/lab6.py": THIEF})
    run(python.with_name("grader"), "batch", "class", "--out", "out", cwd=tmp_path)
    assert (stored(tmp_path / "out", "a")["score"], stored(tmp_path / "out", "b")["score"]) == (100, 0)
    assert list(tmp_path.glob("env/lib/*/site-packages/reference/lab6.py"))


def test_every_command_works_with_the_oldest_versions_that_are_declared(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = project["dependencies"] + project["optional-dependencies"]["dask"]
    python = environment_with(tmp_path / "env", ROOT, *(line.replace(">=", "==") for line in declared))
    grader = python.with_name("grader")
    copy_hand_ins(tmp_path / "class")
    roster = "OrgDefinedId,Username,Last Name,First Name,Lab 6 Points Grade,End-of-Line Indicator\n"
    write_files(
        tmp_path, {"roster.csv": roster + "#1,#all_right,Sample,Ré,,#\n", "s.toml": "[parts]\npdf = 50"}
    )
    options = ["--roster", "roster.csv", "--settings", "s.toml"]
    run_grader("batch", "class", "--out", "newest", *options, cwd=tmp_path)
    # The public key is cached by the grader's version alone, and has to be built here too.
    oldest = {"cwd": tmp_path, "env": variables(XDG_CACHE_HOME=str(tmp_path / "cache"))}
    run(grader, "batch", "class", "--out", "local", *options, **oldest)
    with cluster(tmp_path / "cluster", python=python) as (address, _):
        run(grader, "batch", "class", "--out", "dask", "--scheduler", address, *options, **oldest)
    for name in HAND_INS:
        newest, local, dask = (verdicts(stored(tmp_path / out, name)) for out in ("newest", "local", "dask"))
        assert newest == local == dask
    assert run(grader, "check", "class/all_right", check=False, **oldest).stdout.startswith("Score")
    run(grader, "solution", **oldest)
    run(grader, "release", "release", **oldest)
    template = write_files(
        tmp_path / "release/publish/student_template", {"lab6.py": SOLUTION, "specs.md": SPECS}
    )
    run(python, "-m", "pytest", template, **oldest)

    command = [grader, "mark", "local", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **oldest) as desk:
        try:
            link = desk.stdout.readline().split()[-1]
            with build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(link, timeout=60) as page:
                assert b"D2" in page.read()
        finally:
            desk.kill()
