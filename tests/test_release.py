"""What is handed out. test_kit.py and test_gradescope.py install it."""

import ast
import re
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from reference.mistakes import SOLUTION
from tests.conftest import ROOT, SPECS, edited, needs, run_grader, sweep_of, write_files
from tests.installing import make_release


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    late = "[late]\ndue = 2026-11-13\n[late.extensions]\nconfidential = 2026-11-20"
    return make_release(tmp_path_factory.mktemp("release"), late)


@pytest.fixture(scope="module")
def unpacked_kit(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    shutil.unpack_archive(release.kit, folder, "zip")
    return folder


def test_the_untouched_template_scores_zero_and_says_where_to_begin(tmp_path):
    write_files(tmp_path, {"README.md": "mine"})
    assert run_grader("init", tmp_path).returncode == 0 and (tmp_path / "README.md").read_text() == "mine"
    run = run_grader("check", cwd=tmp_path)
    assert run.stdout.startswith("Score 0/100\n") and "e_step is not written yet" in run.stdout
    assert "Begin here: e_step" in (tmp_path / "grader-report" / "report.html").read_text("utf-8")
    run_grader("init", tmp_path / "again")
    (wheel,) = tmp_path.glob("again/*.whl")
    assert wheel.name in (tmp_path / "again" / "README.md").read_text()


def test_plain_pytest_shows_one_test_for_each_check(tmp_path):
    run_grader("init", tmp_path)
    write_files(tmp_path, {"lab6.py": edited("np.log(N * p)", "np.log(N)"), "specs.md": SPECS})
    output = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True
    ).stdout
    assert "3 failed, 47 passed" in output and "log N where it needs log Np" in output


def test_the_workflows_pass_actionlint(tmp_path):
    needs(shutil.which("actionlint"), "actionlint")
    workflows = [
        *ROOT.glob(".github/workflows/*.yml"),
        *ROOT.glob("student_template/.github/workflows/*.yml"),
    ]
    assert len(workflows) == 2 and subprocess.run(["actionlint", *workflows], cwd=tmp_path).returncode == 0


def test_nothing_published_holds_the_solution_a_mistakes_code_or_a_model_specification(release):
    published = [path.read_bytes() for path in release.kit.parent.rglob("*") if path.is_file()]
    with zipfile.ZipFile(release.kit) as archive:
        assert {name.split("/")[0].split("-")[0] for name in archive.namelist()} == {
            "grader",
            "student_template",
            "lab6_grader",
        }
        everything = b"".join(published + [archive.read(name) for name in archive.namelist()]).decode(
            errors="ignore"
        )
    secrets = [line.strip() for line in SOLUTION.split("\n") if line.startswith("    ") and "np." in line]
    secrets += [line for line in SPECS.split("\n") if len(line) > 60 and not line.startswith("#")]
    secrets += ["weights[closest]", "log_sum_exp(", "confidential"]
    assert len(secrets) > 40 and [secret for secret in secrets if secret in everything] == []


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_the_kit_holds_and_requires_what_it_imports_and_no_more(unpacked_kit):
    assert not [
        name for name in ("batch", "desk", "lms", "marking") if (unpacked_kit / "grader" / name).exists()
    ]
    modules = set()
    for file in unpacked_kit.rglob("*.py"):
        for module in imported_by(file):
            # These two files also hold the ways into the instructor's parts.
            if file.name not in ("cli.py", "answers.py") or not module.startswith(("grader", "reference")):
                modules.add(module)
    own = {module for module in modules if module.startswith("grader")}
    paths = [unpacked_kit / module.replace(".", "/") for module in own]
    assert [path for path in paths if not path.is_dir() and not path.with_suffix(".py").exists()] == []

    packages = {module.partition(".")[0] for module in modules - own} - sys.stdlib_module_names
    packages -= {"pydantic_core", "markupsafe", "torch"}  # two come with others, and torch is the student's
    providers = metadata.packages_distributions()
    imported = {canonicalize_name(providers[package][0]) for package in packages}
    kit = metadata.Distribution.at(next(unpacked_kit.glob("*.dist-info")))
    required = {Requirement(line).name for line in kit.requires}
    assert required == imported | {"landlock", "pyseccomp", "scipy"}


@pytest.mark.parametrize("command", ["batch", "mark", "init", "release", "solution"])
def test_the_kits_other_commands_ask_for_the_instructors_copy(unpacked_kit, command):
    run = run_grader(command, cwd=unpacked_kit)
    assert run.returncode == 2
    assert run.stderr.startswith(f"Error: grader {command} needs the instructor's copy")


def test_each_release_has_a_later_version_and_tells_it(release, unpacked_kit, tmp_path):
    first, second = (parse_wheel_filename(one.kit.name)[1] for one in (release, make_release(tmp_path)))
    assert first < second
    assert run_grader("--version", cwd=unpacked_kit).stdout.split()[-1] == str(first)


def test_gradescope_gets_the_courses_packages_unless_told_other_versions(tmp_path):
    release = make_release(tmp_path, "", "--package", "pandas", "--package", "Torch==2.9.1")
    with zipfile.ZipFile(release.autograder) as archive:
        _wheel, *packages = archive.read("requirements.txt").decode().split()
        assert packages == ["scipy", "matplotlib", "scikit-image", "Torch==2.9.1", "pandas"]
        assert archive.read("torch.txt") == b"Torch==2.9.1\n"
    refused = run_grader("release", tmp_path / "other", "--package", "two names")
    assert refused.returncode == 2 and "not two names" in refused.stderr
    assert not (tmp_path / "other").exists()


def test_a_pre_release_dependency_is_pinned_exactly():
    pre_releases = re.findall(r'"[\w-]+(\W+)[\d.]+(?:dev|rc|a|b)\d', (ROOT / "pyproject.toml").read_text())
    assert set(pre_releases) == {"=="}


@pytest.mark.parametrize(
    "name",
    sweep_of(["reference.py", "reference/__init__.py", "specs/e_step.md", "click.py"], ["reference.py"]),
)
def test_files_in_the_working_folder_do_not_pass_for_the_graders_modules(tmp_path, name):
    write_files(tmp_path, {"class/a/lab6.py": SOLUTION, name: "raise SystemExit('imported')"})
    run = run_grader("batch", "class", "--out", "out", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
