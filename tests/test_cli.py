"""`grader check`, as a student and a CI job meet it."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.feedback.summary import printable
from reference.mistakes import SOLUTION
from tests.conftest import SPECS, edited, run_grader, with_prelude, write_files


def test_exit_statuses_and_files(tmp_path):
    write_files(tmp_path, {"lab6.py": SOLUTION, "specs.md": SPECS})
    right = run_grader("check", cwd=tmp_path)
    assert right.returncode == 0 and right.stdout.startswith("Score 100/100")
    assert sorted(os.listdir(tmp_path / "grader-report")) == ["junit.xml", "report.html", "result.json"]
    write_files(tmp_path, {"lab6.py": with_prelude("mdl", "return 0.5")})
    wrong = run_grader("check", cwd=tmp_path)
    assert wrong.returncode == 1 and "Fix first: mdl." in wrong.stdout and len(wrong.stdout.splitlines()) < 30
    suite = ElementTree.parse(tmp_path / "grader-report" / "junit.xml").getroot()[0]
    assert (len(suite), len(suite.findall("*/failure")), suite.get("failures")) == (50, 3, "3")


@pytest.mark.parametrize(
    "arguments",
    [
        "check missing",
        "check -f e_stp",
        "check --python missing",
        "check --python false",
        "check --out .",
        "check .cut-short.zip",
        "batch .",
        "batch report.html --out out",
        "grade",
        "solution --data report.html",
        "solution --out report.html",
    ],
)
def test_a_mistake_in_the_call_gets_one_line(tmp_path, arguments):
    write_files(tmp_path, {"report.html": "mine", ".cut-short.zip": "PK"})
    run = run_grader(*arguments.split(), cwd=tmp_path)
    assert run.returncode == 2 and run.stderr.startswith("Error: ") and len(run.stderr.splitlines()) == 1
    assert (tmp_path / "report.html").read_text() == "mine"


def test_help_imports_nothing_heavy():
    program = "import sys, grader.cli; print({'numpy', 'pydantic', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_github_gets_a_summary_and_annotations_that_student_text_cannot_forge(tmp_path):
    source = with_prelude("mdl", r"raise ValueError('100%\n::notice::forged ##[group]\x1b[2J | <b>`')")
    write_files(tmp_path, {"lab6/a,b.py": source, "lab6/specs.md": SPECS})
    variables = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_WORKSPACE": str(tmp_path),
        "GITHUB_STEP_SUMMARY": "summary.md",
    }
    output = run_grader("check", "lab6", cwd=tmp_path, env=os.environ | variables).stdout
    (command,) = [line for line in output.splitlines() if line.lstrip().startswith("::")]
    line = source[: source.index("    raise ValueError")].count("\n") + 1
    assert (
        command.startswith(f"::error title=mdl.values,file=lab6/a%2Cb.py,line={line}::")
        and "100%25" in command
    )
    assert "##[" not in output and "\x1b" not in output
    summary = (tmp_path / "summary.md").read_text("utf-8")
    assert {row.count("|") for row in summary.splitlines() if row.startswith("|")} == {
        5
    } and "Lab 6: 94/100" in summary


@given(
    st.lists(st.sampled_from(["::", "##[", "#", " ", "\n", "\r", "\x1b", "\u202e", "\ud800", "a"])).map(
        "".join
    )
)
def test_printable_text_is_one_inert_line(text):
    shown = printable(text)
    assert shown.isprintable() and "##[" not in shown and not shown.lstrip().startswith("::")


def test_watch_checks_again_when_a_file_is_saved(tmp_path):
    write_files(tmp_path, {"lab6.py": ""})
    command = [sys.executable, "-m", "grader", "check", "--watch", "-f", "e_step"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            scores = (line.split()[1] for line in process.stdout if line.startswith("Score"))
            assert next(scores) == "0/16"
            write_files(tmp_path, {"specs.md": SPECS, "lab6.py": SOLUTION})
            assert "16/16" in scores
        finally:
            process.terminate()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no pseudo-terminal")
def test_a_terminal_gets_the_codes_verdict_before_the_documents_are_read(tmp_path):
    write_files(tmp_path, {"lab6.py": edited("RIDGE = 1e-6", "RIDGE = 0")})
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "grader", "check"]
    run = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=terminal, text=True)
    os.close(terminal)
    with open(screen) as shown:
        assert shown.readline() == "Code 69/72. Look at m_step first.\n"
    assert run.stdout.startswith("Score ")
