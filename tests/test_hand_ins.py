"""Model-written PDFs and scripts in unlike styles, some with planted defects, against their labels."""

import pytest

from benchmarks.hand_ins import HAND_INS, labels_of, observe
from grader.intake.collect import read_path

# What each sample is known to fall short in. Any other shortfall fails, and so does an entry that is stale.
KNOWN = {
    # One figure stands between the texts of D11 and D12, and is taken for the plot that is missing.
    "d4": ["defects flagged", "right items with no false alarm"],
}


@pytest.mark.parametrize("name", sorted(path.name for path in HAND_INS.iterdir() if path.is_dir()))
def test_a_hand_in_is_located_proven_and_flagged_as_labelled(graded, name):
    result = graded(read_path(HAND_INS / name).files)
    unmet = [item for item in observe(result, labels_of(HAND_INS / name)) if item.detail and not item.is_met]
    assert sorted(item.measure for item in unmet) == KNOWN.get(name, []), unmet
    assert result.max_score == 150
    assert [check.id for check in result.checks if check.in_pdf and check.status == "failed"] == []
