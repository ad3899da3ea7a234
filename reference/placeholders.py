"""Puts the handout's numbers into the texts of the checks, the mistakes and the rubric."""

from string import Template

from grader.lab import handout
from grader.lab.phrases import in_words

NUMBERS = {
    "samples": handout.NUM_SAMPLES,
    "order": handout.TRUE_ORDER,
    "order_above": handout.TRUE_ORDER + 1,
    "iterations": handout.ITERATIONS,
    "starts": handout.RANDOM_STARTS,
    "runs": handout.NUM_RUNS,
    "max_order": handout.MAX_ORDER,
    "search_iterations": handout.MAX_ORDER * handout.ITERATIONS,
}
PLACEHOLDERS = NUMBERS | {f"{name}_in_words": in_words(number) for name, number in NUMBERS.items()}


def filled_in(text: str) -> str:
    """`$order` becomes 3, and `$order_in_words` three. `$$` is a dollar sign."""
    return Template(text).substitute(PLACEHOLDERS)
