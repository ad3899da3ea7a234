"""A result as it came back: its leaves, and its outline for a person."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from grader.judging.quantity import Array, is_numeric
from grader.sandbox.confined.plain import OPAQUE
from grader.sandbox.outcomes import Returned

OUTLINE_DEPTH = 3
OUTLINE_ITEMS = 6


@dataclass(eq=False)
class Contents:
    result: Any
    num_samples: int

    @cached_property
    def leaves(self) -> list[tuple[str, Any]]:
        return list(leaves(self.result))

    @cached_property
    def numbers(self) -> Array:
        """Sorted, and without the arrays that have an entry for each sample, such as Y and P."""
        numeric = [leaf for _, leaf in self.leaves if is_numeric(leaf)]
        parts = [leaf for leaf in numeric if np.shape(leaf)[:1] != (self.num_samples,)]
        numbers = np.concatenate([*parts, []], axis=None)
        return np.sort(numbers[np.isfinite(numbers)])


@lru_cache(8)
def contents_of(outcome: Returned, num_samples: int) -> Contents:
    """One result is compared with the key, with compositions and with each known mistake."""
    return Contents(outcome.value, num_samples)


def leaves(node: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Every number, array and string, in order, each with the innermost key above it."""
    if isinstance(node, dict):
        for key, item in node.items():
            yield from leaves(item, key if isinstance(key, str) else name)
    elif isinstance(node, list):
        for item in node:
            yield from leaves(item, name)
    elif node is not None:
        yield name, node


def outline(node: Any, brief: bool = False, depth: int = 0) -> str:
    """The structure of a result, for a person to read."""
    if is_numeric(node):
        return f"an array of shape {node.shape}" if np.ndim(node) else f"the number {node:.6g}"
    if isinstance(node, dict) and OPAQUE in node:
        return f"an object of type {str(node[OPAQUE])[:60]!r}"
    if not isinstance(node, dict | list):
        return repr(node)[:80]
    items = list(node.items() if isinstance(node, dict) else enumerate(node))
    heading = f"{'a record' if isinstance(node, dict) else 'a sequence'} of {len(items)} items"
    if brief or depth == OUTLINE_DEPTH:
        return heading
    indent = "\n" + "  " * (depth + 1)
    lines = [f"{str(key)[:60]!r}: {outline(item, depth=depth + 1)}" for key, item in items[:OUTLINE_ITEMS]]
    if len(items) > OUTLINE_ITEMS:
        lines.append("...")
    return indent.join([heading, *lines])
