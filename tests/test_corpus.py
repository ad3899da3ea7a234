"""Model-written submissions: right ones in unlike styles, and the same with faults.

Expected names are the catalogue's for what each fault's description says.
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
# The names that the grader is known to miss. Any other miss fails, and so does an entry that is stale.
UNNAMED_FAULTS = {"saved parameters are not copied, so later merges and EM overwrite them"}
UNNAMED_AMONG_SEVERAL = {  # by program. Most lie behind a crash or a stub, or beside a fault with no name
    4: ["stops_at_two"],
    7: ["weights_dropped"],
    9: ["mean_term_wrong"],
    15: ["raw_densities"],
    16: ["no_ridge"],
    17: ["mean_term_wrong"],
    19: ["raw_densities"],
    25: ["distance_unweighted"],
    31: ["distance_unweighted"],
    34: ["distance_unweighted"],
    37: ["cost_recorded", "posteriors_computed_once"],
    45: ["euclidean_distance"],
    51: ["normalized_over_samples"],
    57: ["merged_mean_unweighted"],
}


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
    names = [] if fault["fault"] in UNNAMED_FAULTS else fault["names"]
    assert mistakes_named(result) == names, fault["fault"]
    assert functions_with(result, "review") == []


@pytest.mark.parametrize("number", sweep_of(range(len(several.PROGRAMS)), [26]))
def test_several_faults_are_each_blamed_and_named(graded, number):
    result = graded(several.submission(number).files)
    assert functions_with(result, "failed") == several.labels(number, "functions")
    missed = UNNAMED_AMONG_SEVERAL.get(number, [])
    assert sorted(mistakes_named(result) + missed) == several.labels(number, "names")
