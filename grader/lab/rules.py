"""This lab, as the judge sees it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from grader.judging.key import Case
from grader.judging.quantity import Quantity
from grader.judging.rules import Call, Way
from grader.lab.compare import compare
from grader.lab.compose import Composer
from grader.lab.functions import ARGUMENTS, BUILT_ON, sizes_of, work
from grader.sandbox.program import Returned
from grader.settings import Tolerances

# The checks with unusual inputs, by the end of their ids.
FAR_CHECKS = ("far_points", "rows_sum_to_one")
TINY_VARIANCE_CHECKS = ("ridge", "single_point")
EDGE_CHECKS = (*FAR_CHECKS, *TINY_VARIANCE_CHECKS, "dimensions", "two_routes")
RESULT_BYTES_PER_WORK = 64


class LabRules:
    arguments: Mapping[str, tuple[str, ...]] = ARGUMENTS
    built_on: Mapping[str, tuple[str, ...]] = BUILT_ON
    stand_ins = Path(__file__).with_name("stand_ins.py").read_text("utf-8")
    always_stood_in = BUILT_ON["run_em"]

    def __init__(self, tolerances: Tolerances) -> None:
        self.tolerances = tolerances

    def compare(self, case: Case, outcome: Returned, expected: Any) -> list[Quantity]:
        return compare(case, outcome, expected, self.tolerances)

    def ways(self, call: Call, case: Case) -> list[Way]:
        return Composer(call, case).ways()

    def is_edge(self, case: Case) -> bool:
        return case.check.endswith(EDGE_CHECKS)

    def could_affect(self, failing: Case, case: Case) -> bool:
        if failing.check.endswith(FAR_CHECKS):
            return case.check.endswith(FAR_CHECKS)
        if failing.check.endswith(TINY_VARIANCE_CHECKS):
            return False
        return sizes_of(failing).p == 2 or sizes_of(case).p != 2

    def work(self, function: str, arguments: Sequence[Any]) -> int:
        return work(function, arguments)

    def steps_of(self, function: str) -> tuple[str, ...]:
        return tuple(name for name in BUILT_ON[function] if name not in ("run_em", "merge_closest"))

    def result_bytes(self, function: str, work: int) -> int:
        """The judge keeps every result, so their total has to stay small."""
        return RESULT_BYTES_PER_WORK * work + (1 << 20 if function == "estimate_order" else 1 << 16)
