import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.specifications import CORPUS, defective, not_passed
from grader.documents.markdown import plain
from grader.intake.collect import read_path
from grader.intake.submission import Submission
from grader.lab.functions import FUNCTIONS
from grader.lab.specs.check import spec_checks
from grader.lab.specs.facts import CodeFacts
from grader.lab.specs.models import schema
from grader.lab.specs.shapes import shapes_in
from grader.sandbox.program import Outline
from reference.mistakes import SOLUTION
from tests.conftest import ROOT, SPECS, by_id, edited, with_prelude


def problems(text):
    submission = Submission("sample", {"specs.md": text.encode()})
    checks = spec_checks(
        submission, Outline(), CodeFacts(), FUNCTIONS, {"purpose": 1, "shapes": 2, "invariants": 1}
    )
    return [check for check in checks if check.status != "passed"]


def test_no_complete_specification_is_marked_down_and_most_need_no_review(sandbox):
    outcomes = {
        folder.name: not_passed(read_path(folder), sandbox.client)
        for folder in (CORPUS / "complete").iterdir()
    }
    assert [
        (name, c.message) for name, checks in outcomes.items() for c in checks if c.status == "failed"
    ] == []
    assert sum(not checks for checks in outcomes.values()) > 0.85 * len(outcomes)


def test_single_defects_are_found_in_the_right_function(sandbox):
    found = []
    for defect, submission in defective(CORPUS):
        failed = {
            check.subject for check in not_passed(submission, sandbox.client) if check.status == "failed"
        }
        assert failed <= {f"spec.{defect['function']}"}, defect
        found.append(bool(failed))
    assert sum(found) > 0.9 * len(found)


@pytest.mark.parametrize(
    "written",
    [
        "(N, p)",
        "N×p",
        r"$N \times p$",
        "N by p",
        "[n, d]",
        r"\mathbb{R}^{N \times p}",
        "Nxp",
        "N rows and p columns",
        "(n_samples, n_features)",
    ],
)
def test_a_shape_is_read_however_it_is_written(written):
    assert [found.shape for found in shapes_in(plain(f"the data, {written}, as given"))] == [("N", "p")]


@pytest.mark.parametrize("written", ["P[n, m]", "L(M)", "equation (6)", "log(N * p)"])
def test_other_notation_is_no_shape(written):
    assert shapes_in(plain(written)) == ()


@pytest.mark.parametrize(
    ("old", "new", "check_id", "words"),
    [
        ("Each row of `P` sums", "Each column of `P` sums", "spec.e_step.invariants", "each row"),
        (
            "sample, by equation (6)",
            "sample, by equation (8)",
            "spec.e_step.purpose",
            "equation (6), not on (8)",
        ),
        (
            "- `P`, shape (N, M): the posterior",
            "- `P`, shape (M, N): the posterior",
            "spec.m_step.shapes",
            "not (M, N)",
        ),
        (
            "- `initial_means`, shape (max_order, p):",
            "- `initial_means`:",
            "spec.estimate_order.shapes",
            "(max_order, p)",
        ),
        (
            "- The history never decreases",
            "- The history never increases",
            "spec.run_em.invariants",
            "never decreases",
        ),
        (
            "- One float: the description length, in nats. Smaller is better.",
            "TODO",
            "spec.mdl.shapes",
            "placeholder",
        ),
    ],
)
def test_a_finding_costs_one_part_and_gives_its_line_and_the_remedy(old, new, check_id, words):
    text = edited(old, new, source=SPECS)
    (check,) = problems(text)
    assert (check.id, check.status) == (check_id, "failed") and words in check.message
    assert new in text.split("\n")[check.findings[0].location.line - 1]


def test_the_templates_prompts_earn_nothing_even_without_their_todo():
    skeleton = (ROOT / "student_template" / "specs.md").read_text()
    for text in (skeleton, skeleton.replace("TODO: ", "")):
        assert [check.status for check in problems(text)] == ["failed"] * 21


def test_a_claim_that_the_code_contradicts_fails(graded):
    result = graded(edited("history = [log_likelihood(Y, weights, means, covariances)]", "history = []"))
    assert [check.id for check in result.problems] == ["spec.run_em.shapes"]
    promise = edited(
        "- Each row of `P` sums", "- The inputs are not modified.\n- Each row of `P` sums", source=SPECS
    )
    source = with_prelude("e_step", "P = _right(*args); args[1][:] = 0; return P")
    assert (
        "changes weights"
        in by_id(graded({"lab6.py": source, "s.md": promise}))["spec.e_step.invariants"].message
    )


def test_specifications_that_may_be_only_in_a_pdf_go_to_review(graded):
    result = graded({"lab6.py": SOLUTION, "report.pdf": b""})
    assert (
        not result.with_status("failed") and result.held_back > 20 and result.score + result.held_back == 100
    )
    assert graded({"lab6.py": SOLUTION, "report.pdf": b"", "specs.md": SPECS}).score == 100


def test_specifications_may_be_comments_or_the_docstrings_of_another_file(graded):
    text = (ROOT / "specs" / "e_step.md").read_text()
    comments = "".join(f"    # {line}\n" for line in text.splitlines())
    for stub in (f'def e_step():\n    """{text}"""\n', f"def e_step():\n{comments}    pass\n"):
        assert graded({"lab6.py": SOLUTION, "notes.py": stub}, only="e_step").score == 16


@given(
    st.lists(
        st.sampled_from(SPECS.split("\n") + ["|a|b|\n|-|-|\n|in|", "```", "---", "\\times", "(1)", "> >"]),
        max_size=40,
    )
)
def test_any_jumble_of_lines_gets_findings_within_the_file(lines):
    text = "\n".join(lines)
    for check in problems(text):
        assert check.message and all(1 <= f.location.line <= text.count("\n") + 1 for f in check.findings)


def test_the_schema_is_the_generated_one():
    assert json.loads((ROOT / "specs" / "schema.json").read_text()) == json.loads(schema())
