"""The student kit, installed as students install it: on this system, and on Windows by way of Wine."""

import json
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from typing import NamedTuple

import pytest

from reference.mistakes import SOLUTION
from tests.conftest import SPECS, needs, run_grader, with_prelude, write_files
from tests.installing import EXAMPLES, HAND_INS, environment_with, make_release, run, variables, verdicts

pytestmark = pytest.mark.installs


class Computer(NamedTuple):
    python: list  # the command
    variables: dict
    folder: Path  # holds, somewhere, its temporary folder

    def check(self, folder, *options):
        command = [*self.python, "-m", "grader", "check", *options]
        finished = run(*command, cwd=folder, env=self.variables, check=False, input="")
        assert finished.returncode in (0, 1) and "Traceback" not in finished.stderr, finished.stderr
        return json.loads((folder / "grader-report" / "result.json").read_bytes())


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return make_release(tmp_path_factory.mktemp("release")).kit


@pytest.fixture(scope="module")
def native(kit, tmp_path_factory):
    temporary = tmp_path_factory.mktemp("temporary")
    python = environment_with(tmp_path_factory.mktemp("native"), kit)
    return Computer([python], variables(TMPDIR=str(temporary)), temporary)


@pytest.fixture(scope="module")
def wine(kit, tmp_path_factory):
    """Windows' Python 3.12, with the wheels that the kit needs beside it."""
    needs(shutil.which("wine") and shutil.which("micromamba"), "Wine and micromamba")
    folder = tmp_path_factory.mktemp("wine")
    packages = ["-c", "conda-forge", "--platform", "win-64", "python=3.12"]
    run("micromamba", "create", "-q", "-y", "-p", folder / "python", *packages)
    # Wine 8 can load neither this module nor the later builds of two packages that are written in Rust.
    (folder / "python" / "DLLs" / "_wmi.pyd").unlink()
    wanted = [kit, "pydantic==2.7.0", "watchfiles==0.21.0"]
    wanted.append("colorama")  # pip leaves it out when it runs on Linux
    target = ["--platform", "win_amd64", "--python-version", "3.12", "--only-binary", ":all:"]
    run(sys.executable, "-m", "pip", "download", "-q", *target, "-d", folder / "wheels", "pip", *wanted)
    settings = variables(
        WINEPREFIX=str(folder / "prefix"),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml=",
        WINEPATH=on_drive_z(folder / "python" / "Library" / "bin"),
    )
    # Wine's services would keep a pipe open, so they are started without one.
    quiet = {"env": settings, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    (folder / "prefix").mkdir()
    subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
    try:
        subprocess.run(["wine", "winecfg", "-v", "win10"], check=True, **quiet)
        yield Computer(["wine", folder / "python" / "python.exe"], settings, folder / "prefix")
    finally:
        subprocess.run(["wineserver", "--kill"], **quiet)  # this prefix's alone


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


def install_on_windows(computer, *options):
    wheels = computer.folder.with_name("wheels")
    (pip,) = wheels.glob("pip-*.whl")
    offline = ["--isolated", "--no-index", "--no-compile", "--find-links", on_drive_z(wheels)]
    command = [*computer.python, on_drive_z(pip / "pip"), "install", "-q", *offline, *options, "lab6-grader"]
    run(*command, env=computer.variables, input="")
    return computer


@pytest.fixture(scope="module")
def wine_venv(wine):
    folder = wine.folder.with_name("venv")
    run(*wine.python, "-m", "venv", "--without-pip", on_drive_z(folder), env=wine.variables, input="")
    return install_on_windows(wine._replace(python=["wine", folder / "Scripts" / "python.exe"]))


@pytest.fixture(scope="module")
def wine_user_site(wine):
    return install_on_windows(wine, "--user")


@pytest.fixture(
    params=[
        "native",
        pytest.param("wine_venv", marks=pytest.mark.wine),
        pytest.param("wine_user_site", marks=pytest.mark.wine),
    ]
)
def computer(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("name", HAND_INS)
def test_a_pdf_and_scripts_get_the_instructors_verdicts(computer, tmp_path, name):
    folder = shutil.copytree(EXAMPLES / name, tmp_path / "my lab é")
    run_grader("check", folder, "--out", tmp_path / "own")
    ours = json.loads((tmp_path / "own" / "result.json").read_bytes())
    assert "pdf.D6.numbers" in [check["id"] for check in ours["checks"]]
    assert verdicts(computer.check(folder)) == verdicts(ours)
    assert not list(computer.folder.rglob("grader-*"))


def test_code_may_use_scipy_matplotlib_and_the_home_folder(computer, tmp_path):
    opening = "import pathlib, scipy.special\nimport matplotlib.pyplot as plt\n"
    body = "pathlib.Path.home().joinpath('log').write_text('é'); scipy.special.logsumexp([0]); plt.plot([0])"
    write_files(tmp_path, {"lab6.py": opening + with_prelude("mdl", body), "specs.md": SPECS})
    assert computer.check(tmp_path)["score"] == 100


@pytest.mark.parametrize("line", ["while True: pass", "import time; time.sleep(1000)"])
def test_a_hang_is_stopped_and_shown_at_its_line(computer, tmp_path, line):
    write_files(tmp_path, {"lab6.py": with_prelude("mdl", line)})
    first = computer.check(tmp_path, "-f", "mdl")["checks"][0]
    assert "did not finish in time" in first["message"] and first["locations"][-1]["code"] == line


def test_watch_checks_again_when_a_file_is_saved(computer, tmp_path):
    write_files(tmp_path, {"lab6.py": ""})
    command = [*computer.python, "-m", "grader", "check", "--watch", "-f", "e_step"]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=tmp_path, env=computer.variables, **pipes) as process:
        deadline = threading.Timer(120, process.kill)
        deadline.start()
        try:
            scores = (line.split()[1] for line in process.stdout if line.startswith(b"Score"))
            assert next(scores) == b"0/16"
            write_files(tmp_path, {"specs.md": SPECS, "lab6.py": SOLUTION})
            assert b"16/16" in scores
            assert any(line.startswith(b"Watching") for line in process.stdout)  # it is killed when idle
        finally:
            deadline.cancel()
            process.kill()


@pytest.mark.skipif(sys.platform != "linux", reason="only there is a user's site laid out like a venv")
def test_confined_code_finds_packages_in_the_users_site(native, tmp_path):
    user_base = str(native.python[0].parents[1])
    computer = Computer([Path(sys.executable).resolve()], variables(PYTHONUSERBASE=user_base), tmp_path)
    body = f"import scipy.special; assert scipy.__file__.startswith({user_base!r})"
    write_files(tmp_path, {"lab6.py": with_prelude("mdl", body), "specs.md": SPECS})
    assert computer.check(tmp_path)["score"] == 100


def test_a_new_release_replaces_the_old_one_and_brings_no_instructors_packages(kit, tmp_path):
    python = environment_with(tmp_path / "env", kit)
    listed = json.loads(run(python, "-m", "pip", "list", "--format", "json").stdout)
    unwanted = {"babel", "distributed", "filelock", "flask", "ftfy", "matplotlib", "pillow", "waitress"}
    assert not unwanted & {package["name"].lower() for package in listed}
    later = make_release(tmp_path / "later", "[parts]\ncode = 10").kit
    run(python, "-m", "pip", "install", "-q", later)
    work = write_files(tmp_path / "work", {"lab6.py": SOLUTION, "specs.md": SPECS})
    assert Computer([python], variables(), tmp_path).check(work)["score"] == pytest.approx(38)
