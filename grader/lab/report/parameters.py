"""D6: the table of estimates, held against what the student's code gives on their data."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from grader.documents.blocks import Block
from grader.lab.experiments import Run
from grader.lab.handout import TRUE_MEANS, TRUTH
from grader.lab.report.numbers import Printed, is_tabular, numbers_in, unexplained, unmatched
from grader.lab.report.outcome import Opinion, Outcome
from grader.result import Measurement

SLACK = 2e-5
MAX_SLIPS = 2  # more unexplained numbers than this, beside a whole table, are a column of something else


class Estimate(NamedTuple):
    label: str
    kind: str
    value: float


def check_parameters(blocks: list[Block], run: Run) -> Outcome:
    estimates = _estimates(run)
    values = [estimate.value for estimate in estimates]
    true_values = np.concatenate(TRUTH, axis=None).tolist()
    largest = max(100, 10 * np.abs(true_values).max())  # what is larger is a cost or a count
    printed = [n for n in numbers_in(blocks) if abs(n.value) < largest and n.block.kind != "heading"]
    # The true values stand in the same table, and `1` must not pass for an estimate of 1.012.
    own = [n for n in printed if n.decimals and all(abs(abs(n.value) - abs(v)) > 1e-9 for v in true_values)]
    decimals = _usual_decimals(own, estimates)
    absent = []
    for kind, least in decimals.items():
        alike = [estimate for estimate in estimates if estimate.kind == kind]
        usable = [n._replace(decimals=max(n.decimals, least)) for n in printed]
        absent += [alike[n] for n in unmatched([estimate.value for estimate in alike], usable, SLACK)]
    in_table = [number for number in own if is_tabular(number.block)]
    strays = unexplained(unexplained(in_table or own, values, SLACK), _derived(run), SLACK)

    if not absent and not strays:
        return Outcome(Opinion.PROVEN, f"All {len(values)} estimates are those that your code gives.")
    if len(absent) > len(values) / 2 and len(own) < len(values) / 2:
        return _not_in_text(blocks, estimates)
    rows = [_row(estimate, strays, len(absent)) for estimate in absent]
    if absent:
        share = 1 - len(absent) / len(values)
        first = rows[0]
        fact = f"{first.label} is {first.expected}" + (
            f", and the table has {first.got}" if first.got else ""
        )
        message = f"{len(absent)} of the {len(values)} estimates are not those of your code: its {fact}."
        return Outcome(Opinion.DIFFERS, message, share, rows)
    listed = ", ".join(number.text for number in strays[:5])
    message = f"Every estimate is there, but so is {listed}, which your code does not give."
    if len(strays) > MAX_SLIPS:
        return Outcome(Opinion.NONE, message, measurements=_all_rows(estimates))
    return Outcome(Opinion.DIFFERS, message, 1 - len(strays) / len(values), _all_rows(estimates))


def _estimates(run: Run) -> list[Estimate]:
    found = []
    for m, (weight, mean, covariance) in enumerate(zip(run.weights, run.means, run.covariances, strict=True)):
        found.append(Estimate(f"weight for class {m}", "weight", weight))
        found += [Estimate(f"mean[{i}] for class {m}", "mean", value) for i, value in enumerate(mean)]
        for i, j in zip(*np.triu_indices(len(mean)), strict=True):
            found.append(Estimate(f"covariance[{i}, {j}] for class {m}", "covariance", covariance[i][j]))
    return found


def _usual_decimals(own: list[Printed], estimates: list[Estimate]) -> dict[str, int]:
    """For each kind of parameter. A shorter number has to be this one with its zeros trimmed."""
    overall = Counter(number.decimals for number in own)
    decimals = {}
    for kind in dict.fromkeys(estimate.kind for estimate in estimates):
        values = [estimate.value for estimate in estimates if estimate.kind == kind]
        counts = Counter(n.decimals for n in own if any(n.fits(value, SLACK) for value in values)) or overall
        decimals[kind] = counts.most_common(1)[0][0] if counts else 2
    return decimals


def _derived(run: Run) -> list[float]:
    """What students add to the table: errors, and the distances by which they paired."""
    fitted = [np.array(part) for part in (run.weights, run.means, run.covariances)]
    errors = np.concatenate([got - true for got, true in zip(fitted, TRUTH, strict=True)], axis=None)
    distances = np.linalg.norm(fitted[1] - TRUE_MEANS, axis=1)
    return [*errors, *-errors, *distances, distances.sum(), (distances**2).sum()]


def _row(estimate: Estimate, strays: list[Printed], absent: int) -> Measurement:
    """Where few are wrong, the nearest number that nothing explains is the one that was meant."""
    nearest = min(strays, key=lambda number: abs(number.value - estimate.value), default=None)
    printed = nearest.text if nearest and absent <= 4 and len(strays) <= 2 * absent else ""
    return Measurement(estimate.label, printed, f"{estimate.value:.4f}", "", False)


def _all_rows(estimates: list[Estimate]) -> list[Measurement]:
    return [Measurement(estimate.label, "", f"{estimate.value:.4f}", "", True) for estimate in estimates]


def _not_in_text(blocks: list[Block], estimates: list[Estimate]) -> Outcome:
    if any(block.kind == "figure" for block in blocks):
        message = "The table seems to be a picture, so a person compares it with your code's values."
        return Outcome(Opinion.NONE, message, measurements=_all_rows(estimates))
    return Outcome(Opinion.MISSING, "No table of estimates was found.", measurements=_all_rows(estimates))
