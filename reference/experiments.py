"""The handout's experiments: Step 8, the random starts of Step 9 and the search of Step 10."""

from typing import NamedTuple

import numpy as np

from grader.lab.experiments import starting_means
from grader.lab.handout import ITERATIONS, MAX_ORDER
from reference import lab6
from reference.lab6 import Array, Mixture, Search


class Fit(NamedTuple):
    mixture: Mixture
    costs: Array  # at the start and after each iteration


def fit(Y: Array, start: Mixture, iterations: int = ITERATIONS) -> Fit:
    weights, means, covariances, history = lab6.run_em(Y, *start, iterations)
    return Fit((weights, means, covariances), -np.array(history))


def fits_by_start(Y: Array) -> dict[str, Fit]:
    return {label: fit(Y, lab6.initial_mixture(means)) for label, means in starting_means(Y).items()}


def order_search(Y: Array) -> Search:
    return lab6.estimate_order(Y, MAX_ORDER, Y[:MAX_ORDER], ITERATIONS)
