"""D8 and D9: the final costs, held against what the student's code gives on their data."""

import re

from grader.documents.blocks import Block
from grader.lab.experiments import Experiments, Run
from grader.lab.report.deliverables import plain
from grader.lab.report.numbers import Printed, is_tabular, numbers_in, unexplained, unmatched
from grader.lab.report.outcome import Opinion, Outcome
from grader.lab.report.patterns import ANY_SEED
from grader.result import Measurement

SLACK = 1e-3
NAMED_START = rf"\b(?:s|seed) ?=? ?({ANY_SEED})\b"


def costs_in(blocks: list[Block], like: list[float]) -> list[Printed]:
    """Numbers of about this size, as costs or as log likelihoods. A plot's ticks are left out."""
    low, high = 0.7 * min(map(abs, like)), 1.4 * max(map(abs, like))
    return [
        number.unsigned()
        for number in numbers_in(blocks)
        if low <= abs(number.value) <= high and (number.block.kind != "figure" or _is_in_a_title(number))
    ]


def count_printed(blocks: list[Block], runs: list[Run]) -> int:
    costs = [run.final_cost for run in runs]
    return len(costs) - len(unmatched(costs, costs_in(blocks, costs), SLACK))


def _is_in_a_title(number: Printed) -> bool:
    line = plain(number.block.text)[: number.end].rpartition(" | ")[2]
    return bool(re.search(r"[a-z]", line))


def check_costs(blocks: list[Block], runs: list[Run], results: Experiments, wants_table: bool) -> Outcome:
    finals = [run.final_cost for run in runs]
    printed = costs_in(blocks, finals)
    in_table = [number for number in printed if is_tabular(number.block) or number.block.kind == "figure"]
    # A sentence or a legend that has the right value must not hide a wrong one in the table.
    listed = [number for number in in_table if number.block.kind != "figure"] if wants_table else printed
    listed = listed if len(listed) >= len(finals) else printed
    absent = [runs[n] for n in unmatched(finals, listed, SLACK)]
    strays = unexplained(listed, finals if absent else other_costs(results), SLACK)
    strays = [number for number in strays if absent or number in in_table]
    swapped = _under_another_start(listed, runs)

    if not absent and not strays and not swapped:
        return Outcome(Opinion.PROVEN, f"All {len(runs)} final costs are those that your code gives.")
    if absent and not strays:
        return _not_in_text(blocks, runs, absent)
    if absent:
        rows = [_row(run, strays) for run in absent]
        message = f"For {rows[0].label} the report has {rows[0].got}, and your code gives {rows[0].expected}."
        if len(absent) > 1:
            message += f" {len(absent)} of the {len(runs)} final costs differ."
        return Outcome(Opinion.DIFFERS, message, 1 - len(absent) / len(runs), rows)
    if swapped:
        message = (
            f"For {swapped[0].label} the report has {swapped[0].got}, and your code gives "
            f"{swapped[0].expected}."
        )
        return Outcome(Opinion.DIFFERS, message, 1 - len(swapped) / len(runs), swapped)
    message = f"Every final cost is there, but so is {strays[0].text}, which your code does not give."
    return Outcome(Opinion.NONE, message, measurements=_all_rows(runs))


def other_costs(results: Experiments) -> list[float]:
    """Every cost and MDL value that the experiments pass through, which a report may quote."""
    values = [cost for run in results.runs for cost in run.costs] + [value for _, value in results.trace]
    return (
        values
        + list(results.mdl.values())
        + [results.mdl[M] - extra for M, extra in results.penalties.items()]
    )


def _under_another_start(printed: list[Printed], runs: list[Run]) -> list[Measurement]:
    """Final costs that stand directly after the wrong seed."""
    by_label = {run.label: run for run in runs}
    rows = {}
    for number in printed:
        before = plain(number.block.text)[: number.end - len(number.text)]
        named = re.search(rf"{NAMED_START}\D{{1,30}}$", before)
        is_alone = len(re.findall(NAMED_START, before)) == 1 and len(before) < 50
        run = by_label.get(f"s = {named[1]}") if named and is_alone else None
        if not run or not is_tabular(number.block) or any(number.fits(cost, SLACK) for cost in run.costs):
            continue
        if any(number.fits(other.final_cost, SLACK) for other in runs):
            rows[run.label] = Measurement(run.label, number.text, f"{run.final_cost:.3f}", "", False)
    return list(rows.values()) if len(rows) > 1 else []


def _row(run: Run, strays: list[Printed]) -> Measurement:
    nearest = min(strays, key=lambda number: abs(abs(number.value) - abs(run.final_cost)))
    return Measurement(run.label, nearest.text, f"{run.final_cost:.3f}", "", False)


def _all_rows(runs: list[Run]) -> list[Measurement]:
    return [Measurement(run.label, "", f"{run.final_cost:.3f}", "", True) for run in runs]


def _not_in_text(blocks: list[Block], runs: list[Run], absent: list[Run]) -> Outcome:
    if any(block.kind == "figure" for block in blocks) and len(absent) > 1:
        message = "The costs are not all in the text, so a person looks for them in the figures."
        return Outcome(Opinion.NONE, message, measurements=_all_rows(runs))
    message = (
        f"The final cost of {absent[0].label} was not found. Your code gives {absent[0].final_cost:.3f}."
    )
    return Outcome(Opinion.MISSING, message, 1 - len(absent) / len(runs), _all_rows(runs))
