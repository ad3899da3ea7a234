"""Refuses numbers in grader/lab/handout.py with which right work could not be graded."""

from collections.abc import Iterator

import numpy as np

from grader.errors import GraderError
from grader.lab import handout

MAX_TRUE_ORDER = 6  # the plots have six colours, and pairing tries every permutation
MIN_SAMPLES_PER_COMPONENT = 10


def require_usable_handout() -> None:
    if problem := next(_problems(), None):
        raise GraderError(f"In grader/lab/handout.py, {problem}.")


def _problems() -> Iterator[str]:
    """Only the first counts: each test relies on those before it."""
    weights, means, covariances = handout.TRUE_WEIGHTS, handout.TRUE_MEANS, handout.TRUE_COVARIANCES
    M, N, max_order, iterations = len(weights), handout.NUM_SAMPLES, handout.MAX_ORDER, handout.ITERATIONS
    if not 2 <= M <= MAX_TRUE_ORDER or weights.min() <= 0 or abs(weights.sum() - 1) > 1e-9:
        yield f"TRUE_WEIGHTS must be 2 to {MAX_TRUE_ORDER} positive numbers that sum to 1"
    if means.shape != (M, 2):
        yield f"TRUE_MEANS has shape {means.shape}, where {M} weights need ({M}, 2)"
    if covariances.shape != (M, 2, 2):
        yield f"TRUE_COVARIANCES has shape {covariances.shape}, where {M} weights need ({M}, 2, 2)"
    if (covariances != covariances.mT).any() or np.linalg.eigvalsh(covariances).min() <= 0:
        yield "each of TRUE_COVARIANCES must be symmetric and positive definite"
    if max_order <= M:
        yield f"MAX_ORDER must be above the true order, {M}"
    if iterations < 2 or handout.RANDOM_STARTS < 2:
        yield "ITERATIONS and RANDOM_STARTS must each be at least 2"
    if MIN_SAMPLES_PER_COMPONENT * max_order > N:
        yield f"NUM_SAMPLES must be at least {MIN_SAMPLES_PER_COMPONENT} times MAX_ORDER"
    shortest, longest = max_order * iterations, max_order * (iterations + 3)
    if shortest <= N <= longest or iterations <= N <= iterations + 3:
        yield (
            f"NUM_SAMPLES must not be {shortest} to {longest}, or {iterations} to {iterations + 3}: "
            "a search's trace has such a length, and would be taken for an array of samples"
        )
