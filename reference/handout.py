"""The part of the key that no seed changes: the six readings of Step 4, and the experiments on each."""

from typing import Any

from grader.lab.experiments import ITERATIONS, Experiments, run_of
from reference import data, experiments, lab6
from reference.lab6 import Array


def build_handout() -> dict[str, Any]:
    readings = []
    for reading in data.READINGS:
        Y, labels = data.generate(reading)
        results = _experiments(Y)
        stored = vars(results) | {"runs": [vars(run) for run in results.runs]}
        readings.append({"name": str(reading), "Y": Y, "labels": labels.tolist(), "experiments": stored})
    return {"readings": readings, "truth": data.TRUTH}


def _experiments(Y: Array) -> Experiments:
    runs = [
        run_of(label, fit.mixture, fit.costs[1:], data.TRUE_MEANS, lab6.e_step(Y, *fit.mixture))
        for label, fit in experiments.six_fits(Y).items()
    ]
    values, _, traces = experiments.order_search(Y)
    trace = [
        (float(done * ITERATIONS + iteration), value)
        for done, M in enumerate(sorted(traces, reverse=True))
        for iteration, value in enumerate(traces[M])
    ]
    return Experiments(runs, dict(sorted(values.items())), trace[1:], {M: lab6.penalty(Y, M) for M in values})
