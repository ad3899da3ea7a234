"""What is handed out, installed as its users install it."""

import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from reference.mistakes import SOLUTION
from tests.conftest import ROOT, SPECS, edited, needs, run_grader, stored, write_files

WRONG = edited("-0.5 * mahalanobis", "-mahalanobis", "within + between", "within")


def installs():
    needs(os.environ.get("GRADER_REQUIRE_ALL"), "GRADER_REQUIRE_ALL=1, since it installs packages")


def environment_with(folder, requirement):
    installs()
    venv.create(folder, with_pip=True)
    subprocess.run([folder / "bin" / "python", "-m", "pip", "install", "-q", requirement], check=True)
    return folder / "bin"


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    late = "[late]\ndue = 2026-11-13\n[late.extensions]\nconfidential = 2026-11-20"
    write_files(folder, {"s.toml": late})
    assert run_grader("release", folder, "--settings", folder / "s.toml").returncode == 0
    return folder


def test_the_untouched_template_scores_zero_and_says_where_to_begin(tmp_path):
    write_files(tmp_path, {"README.md": "mine"})
    assert run_grader("init", tmp_path).returncode == 0 and (tmp_path / "README.md").read_text() == "mine"
    run = run_grader("check", cwd=tmp_path)
    assert run.stdout.startswith("Score 0/100\n") and "e_step is not written yet" in run.stdout
    assert "Begin here: e_step" in (tmp_path / "grader-report" / "report.html").read_text("utf-8")
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.name in (ROOT / "student_template" / "README.md").read_text()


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
    published = [path.read_bytes() for path in (release / "publish").rglob("*") if path.is_file()]
    (wheel,) = (release / "publish").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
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


def test_the_kit_in_a_clean_environment_gives_the_instructors_verdicts(release, tmp_path):
    (wheel,) = (release / "publish").glob("*.whl")
    kit = environment_with(tmp_path / "env", wheel) / "grader"
    write_files(tmp_path, {"work/lab6.py": WRONG, "work/specs.md": SPECS})
    subprocess.run([kit, "check", "work", "--out", "kit"], cwd=tmp_path)
    run_grader("check", "work", "--out", "own", cwd=tmp_path)
    theirs, ours = (json.loads((tmp_path / name / "result.json").read_bytes()) for name in ("kit", "own"))
    verdicts = [[(c["id"], c["status"], c["mistake"]) for c in result["checks"]] for result in (theirs, ours)]
    assert verdicts[0] == verdicts[1] and theirs["score"] == 69
    refusal = subprocess.run([kit, "solution"], cwd=tmp_path, capture_output=True, text=True)
    assert refusal.returncode == 2 and "student kit" in refusal.stderr


def test_installed_from_git_it_grades_and_hides_its_reference(tmp_path):
    needs((ROOT / ".git").exists(), "a git checkout")
    programs = environment_with(tmp_path / "env", f"git+{ROOT.as_uri()}")
    thief = (
        "import numpy, "
        "pathlib\nexec((pathlib.Path(numpy.__file__).parents[1] / 'reference/lab6.py').read_text(), "
        "stolen := {})\n"
    )
    write_files(
        tmp_path,
        {
            "class/a/lab6.py": SOLUTION,
            "class/a/specs.md": SPECS,
            "class/b/lab6.py": thief + "e_step = stolen['e_step']",
        },
    )
    subprocess.run([programs / "grader", "batch", "class", "--out", "out"], cwd=tmp_path, check=True)
    assert (stored(tmp_path / "out", "a")["score"], stored(tmp_path / "out", "b")["score"]) == (100, 0)
    assert list(tmp_path.glob("env/lib/*/site-packages/reference/lab6.py"))


def test_the_gradescope_zip_sets_up_runs_and_always_leaves_results(release, tmp_path):
    installs()
    zipfile.ZipFile(release / "instructor-only" / "gradescope-autograder.zip").extractall(tmp_path / "source")
    shutil.copy(tmp_path / "source" / "run_autograder", tmp_path)
    write_files(tmp_path, {"submission/lab6.py": WRONG, "submission/specs.md": SPECS})

    def results():
        subprocess.run(["bash", tmp_path / "run_autograder"], check=True)
        return json.loads((tmp_path / "results" / "results.json").read_bytes())

    assert "not a grade" in results()["output"]
    subprocess.run(["bash", tmp_path / "source" / "setup.sh"], check=True)
    graded = results()
    assert graded["score"] == sum(test["score"] for test in graded["tests"]) == 69
    assert {test["status"] for test in graded["tests"]} == {"passed", "failed"} and "lacks its ½" in graded[
        "output"
    ]
