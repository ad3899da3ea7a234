"""What the comparisons of the values, the mixtures and the trace have in common."""

import re

import numpy as np

from grader.judging.quantity import Array, Malformed, Quantity, Unreadable, Violation
from grader.lab.search.contents import Contents, outline
from grader.sandbox.confined.plain import OPAQUE


def absolute(label: str, got: float, expected: float, tolerance: float) -> Quantity:
    return Quantity(label, np.asarray(got, float), np.asarray(expected, float), tolerance, relative=False)


def violation(label: str, got: float, expected: float, sentence: str, tolerance: float = 0) -> list[Quantity]:
    return [Violation(label, np.asarray(got, float), np.asarray(expected, float), tolerance, False, sentence)]


def gaps(values: Array, pool: Array) -> Array:
    """Each value's distance from the nearest in a sorted pool."""
    above = np.minimum(np.searchsorted(pool, values), len(pool) - 1)
    return np.asarray(np.minimum(np.abs(values - pool[above]), np.abs(values - pool[above - 1])))


def are_among(values: Array, pool: Array, tolerance: float) -> bool:
    return bool(values.size and pool.size and gaps(values, pool).max() <= tolerance)


def absent(what: str, contents: Contents, is_somewhere: bool) -> Exception:
    """Missing is a fault. Present but in no recognisable place, or possibly hidden, is not."""
    # Every member of an enum holds its class, which hides nothing.
    texts = [(name, leaf) for name, leaf in contents.leaves if isinstance(leaf, str) and leaf != "EnumType"]
    if is_somewhere or any(name == OPAQUE or re.search(r"\d\.\d", text) for name, text in texts):
        return Unreadable(f"the grader cannot find {what} in it")
    return Malformed(f"The result, {outline(contents.result, brief=True)}, does not hold {what}.")
