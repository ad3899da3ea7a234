"""One test for each of the grader's checks. There is nothing to edit here."""

from pathlib import Path

import pytest

from grader.feedback.summary import details
from grader.selfcheck import check, check_ids


@pytest.fixture(scope="module")
def results():
    return {result.id: result for result in check(Path(__file__).parent).checks}


@pytest.mark.parametrize("check_id", check_ids())
def test_check(results, check_id):
    result = results[check_id]
    if result.status == "review" and not (result.seems_wrong and result.is_problem):
        pytest.skip(f"A person will decide: {details(result)}")
    if result.is_problem:
        pytest.fail(details(result), pytrace=False)
