"""Model-written submissions: right ones in unlike styles, and the same with faults.

A plain run grades a sample. `pytest -m sweep` grades the rest.
"""

import importlib.util

import pytest

from benchmarks import several
from benchmarks.accuracy import FAULTS, with_fault
from benchmarks.harness import CORPUS, functions_with, mistakes_named
from grader.intake.collect import read_path
from tests.conftest import needs, sweep_of

RIGHT = sorted(folder.name for folder in (CORPUS / "right").iterdir())
RIGHT_SAMPLE = {"package_layout", "two_part_scripts", "unguarded_needs_data_file"}
FAULT_SAMPLE = range(0, len(FAULTS), 40)


def require_its_packages(submission):
    if any("import torch" in source for source in submission.sources.values()):
        needs(importlib.util.find_spec("torch"), "torch")


@pytest.mark.parametrize("name", sweep_of(RIGHT, RIGHT_SAMPLE))
def test_a_right_solution_passes_every_check_of_the_code(graded, name):
    submission = read_path(CORPUS / "right" / name)
    require_its_packages(submission)
    code = [check for check in graded(submission.files).checks if not check.subject.startswith("spec.")]
    assert [(check.id, check.message) for check in code if check.status != "passed"] == []
    assert sum(check.points for check in code) == 72


@pytest.mark.parametrize("number", sweep_of(range(len(FAULTS)), FAULT_SAMPLE))
def test_a_single_fault_is_blamed_and_named(graded, number):
    submission, fault = with_fault(number), FAULTS[number]
    require_its_packages(submission)
    result = graded(submission.files)
    assert functions_with(result, "failed") == fault["functions"], fault["fault"]
    assert mistakes_named(result) == fault["names"], fault["fault"]
    assert functions_with(result, "review") == []


@pytest.mark.parametrize("number", sweep_of([26, 28, 32, 36, 38], [26]))
def test_several_faults_are_each_blamed_and_named(graded, number):
    result = graded(several.submission(number).files)
    assert functions_with(result, "failed") == several.labels(number, "functions")
    assert mistakes_named(result) == several.labels(number, "names")
