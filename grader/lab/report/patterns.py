"""Pieces of regular expressions: how a report writes the lab's names and the handout's numbers."""

from collections.abc import Iterable

import numpy as np

from grader.lab import handout
from grader.lab.functions import FUNCTIONS
from grader.lab.phrases import in_words


def any_of(options: Iterable[object]) -> str:
    return f"(?:{'|'.join(map(str, options))})"


def _typical_cost() -> float:
    """N times the entropy of a label and its sample. A good fit's cost is near that, or somewhat below."""
    log_volumes = np.linalg.slogdet(2 * np.pi * np.e * handout.TRUE_COVARIANCES)[1] / 2
    entropy = handout.TRUE_WEIGHTS @ (log_volumes - np.log(handout.TRUE_WEIGHTS))
    return abs(float(handout.NUM_SAMPLES * entropy))


def _whole_numbers(least: float, most: float) -> str:
    r"""Those whose first two digits are in range: `1,?8\d\d` stands for 1800 to 1899."""
    free_digits = max(0, len(str(int(least))) - 2)
    unit = 10**free_digits
    options = []
    for lead in range(int(least / unit), int(most / unit) + 1):
        digits = str(lead) + "_" * free_digits
        grouped = f"{digits[:-3]},?{digits[-3:]}" if len(digits) > 3 else digits
        options.append(grouped.replace("_", r"\d"))
    return any_of(options)


TYPICAL_COST = _typical_cost()
COST = rf"(?<![\d.]){_whole_numbers(0.95 * TYPICAL_COST, 1.15 * TYPICAL_COST)}(?!\d)"

FUNCTION = "|".join(name.replace("_", "[_ ]") for name in FUNCTIONS)
M_HAT = r"(?:m ?[_-]?hat|m ?[\u0302ˆ^*]|[\u0302ˆ] ?m\b|m[_ ]?(?:best|opt|star|est)\b|best_m)"
ANY_SEED = any_of(range(handout.RANDOM_STARTS))
ANY_ORDER = any_of(range(1, handout.MAX_ORDER + 1))
ORDER_ABOVE = any_of([handout.TRUE_ORDER + 1, in_words(handout.TRUE_ORDER + 1)])  # the last to be merged
