"""Model-written PDFs and scripts in unlike styles, some with planted defects, against their labels."""

import pytest

from benchmarks.hand_ins import HAND_INS, labels_of, observe
from grader.intake.collect import read_path
from tests.conftest import sweep_of

NAMES = sorted(path.name for path in HAND_INS.iterdir() if path.is_dir())
PAGES = "deliverables on exactly their pages"
# What each sample is known to fall short in. Any other shortfall fails, and so does an entry that is stale.
KNOWN = {
    "d4": {
        # One figure stands between the texts of D11 and D12, and is taken for the plot that is missing.
        "defects flagged": ["pdf.D11.plot"],
        "right items with no false alarm": ["pdf.D12.plot"],
        PAGES: ["D7", "D9", "D11", "D12"],
    },
    "e2": {PAGES: ["D5"]},
    "f6": {PAGES: ["D5", "D6"]},
    "g2": {PAGES: ["D3", "D9"]},
}


@pytest.mark.parametrize("name", sweep_of(NAMES, NAMES[::4]))
def test_a_hand_in_is_located_proven_and_flagged_as_labelled(graded, name):
    result = graded(read_path(HAND_INS / name).files)
    unmet = [seen for seen in observe(result, labels_of(HAND_INS / name)) if not seen.is_met]
    by_aim = {seen.aim: [other.item for other in unmet if other.aim == seen.aim] for seen in unmet}
    assert by_aim == KNOWN.get(name, {}), unmet
    assert result.max_score == 150
    assert [check.id for check in result.checks if check.in_pdf and check.status == "failed"] == []
