"""The handout's experiments: Step 8, the random starts of Step 9 and the search of Step 10."""

from typing import NamedTuple

import numpy as np

from reference import lab6
from reference.lab6 import Array, Mixture, Search

ITERATIONS = 20
MAX_ORDER = 9


class Fit(NamedTuple):
    mixture: Mixture
    costs: Array  # at the start and after each iteration


def starting_means(Y: Array) -> dict[str, Array]:
    """The start of Step 8, then the five of Step 9."""
    starts = {"Step 8": Y[:3]}
    for s in range(5):
        starts[f"s = {s}"] = Y[np.random.default_rng(s).choice(len(Y), size=3, replace=False)]
    return starts


def fit(Y: Array, start: Mixture, iterations: int = ITERATIONS) -> Fit:
    weights, means, covariances, history = lab6.run_em(Y, *start, iterations)
    return Fit((weights, means, covariances), -np.array(history))


def six_fits(Y: Array) -> dict[str, Fit]:
    return {label: fit(Y, lab6.initial_mixture(means)) for label, means in starting_means(Y).items()}


def order_search(Y: Array) -> Search:
    return lab6.estimate_order(Y, MAX_ORDER, Y[:MAX_ORDER], ITERATIONS)
