"""The parts of the key that no seed changes: the six usual draws of Step 4, and the experiments on each."""

from typing import Any

import numpy as np

from grader.judging.key import Key
from grader.lab.experiments import Experiments, run_of, starting_means
from grader.lab.handout import ITERATIONS, MAX_ORDER
from reference import data, lab6
from reference.mistakes import SOLUTION
from reference.variants import Linker


def build_handout(key: Key) -> dict[str, Any]:
    return {"readings": [str(reading) for reading in data.READINGS]}


def build_draw(number: int, key: Key) -> dict[str, Any]:
    Y, labels = data.generate(data.READINGS[number - 1])
    return {"Y": Y, "labels": labels.tolist()}


def build_experiments(number: int, key: Key) -> dict[str, Any]:
    Y = key.part(f"reading{number}.draw")["Y"]
    runs = []
    for label, means in starting_means(Y).items():
        *mixture, history = _solution(key, "run_em", Y, *lab6.initial_mixture(means), ITERATIONS)
        runs.append(run_of(label, mixture, -np.array(history[1:]), lab6.e_step(Y, *mixture)))
    values, _, traces = _solution(key, "estimate_order", Y, MAX_ORDER, Y[:MAX_ORDER], ITERATIONS)
    _, *trace = [  # the plot leaves out the start
        (float((MAX_ORDER - M) * ITERATIONS + iteration), value)
        for M in range(MAX_ORDER, 0, -1)
        for iteration, value in enumerate(traces[M])
    ]
    penalties = {M: lab6.penalty(Y, M) for M in values}
    results = Experiments(runs, dict(sorted(values.items())), trace, penalties)
    return vars(results) | {"runs": [vars(run) for run in runs]}


def _solution(key: Key, function: str, *arguments: Any) -> Any:
    """The checks already hold the answers for one reading."""
    for case in key.public_cases(function):
        if all(map(np.array_equal, case.arguments, arguments)):
            return case.expected
    return Linker({}).function(SOLUTION, function)(*arguments)
