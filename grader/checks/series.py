"""Finds every sequence of numbers in a nested result, whatever its layout."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from grader.checks.quantity import Array, Unreadable, is_numeric
from grader.sandbox.confined.plain import OPAQUE

EVERY = "*"
MAX_RECORD_FIELDS = 12
MAX_STEPS = 300_000
MAX_NUMBERS = 30_000_000
Path = tuple[str | int, ...]


class Series(NamedTuple):
    path: Path  # keys and positions from the top, with EVERY for each level that was gathered
    values: Array
    labels: list[int | None]  # for single numbers: the number in the key above each
    column: bool = False  # one slice of arrays that hold several things

    @property
    def name(self) -> str:
        """The innermost key."""
        return next((step.lower() for step in self.path[::-1] if isinstance(step, str) and step != EVERY), "")

    @property
    def is_whole_numbers(self) -> bool:
        return bool((self.values == np.round(self.values)).all())

    def overlaps(self, other: "Series") -> bool:
        return len(self.path) == len(other.path) and all(
            a == b or EVERY in (a, b) for a, b in zip(self.path, other.path, strict=True)
        )


def all_series(result: Any, shortest: int, num_samples: int) -> list[Series]:
    """Padding (None, NaN, infinity, 0) is dropped, and so are arrays with an entry for each sample."""
    found: list[Series] = []
    steps = numbers = 0

    def add(path: Path, parts: list[Any], labels: list[int | None], column: bool = False) -> None:
        nonlocal numbers
        values = (
            np.concatenate([np.ravel(part) for part in parts]) if column or not labels else np.array(parts)
        )
        numbers += values.size
        if values.size >= shortest:
            kept = np.isfinite(values) & (values != 0)
            labels = [label for label, keep in zip(labels, kept, strict=False) if keep]
            found.append(Series(path, values[kept], labels, column))

    def visit(nodes: list[tuple[int | None, Any]], path: Path) -> None:
        nonlocal steps
        nodes = [(label, link) for label, node in nodes for link in _chain(node)]
        steps += len(nodes)
        if steps > MAX_STEPS or numbers > MAX_NUMBERS:
            raise Unreadable("it is too large to search")
        numeric = [(label, node) for label, node in nodes if _is_wanted(node, num_samples)]
        arrays = [node for _, node in numeric if isinstance(node, np.ndarray)]
        if numeric:
            add(path, [node for _, node in numeric], [] if arrays else [label for label, _ in numeric])
        if sum(array.size for array in arrays) >= 2 * shortest:
            for parts in _slices(arrays):
                add(path, parts, [], column=True)

        groups: dict[str | int, list[tuple[int | None, Any]]] = {}
        for label, node in nodes:
            if isinstance(node, list):
                groups.setdefault(EVERY, []).extend((label, item) for item in node)
                for position, item in enumerate(node if len(node) <= MAX_RECORD_FIELDS else []):
                    groups.setdefault(position, []).append((label, item))
            elif isinstance(node, dict):
                for key, item in node.items():
                    order = _number_in(key)
                    step = key if order is None else EVERY
                    groups.setdefault(step, []).append((label if order is None else order, item))
        for step, group in groups.items():
            visit(group, (*path, step))

    visit([(None, result)], ())
    return found


def _chain(node: Any) -> Iterator[Any]:
    """A record that holds the next record of its own kind is a list in disguise."""
    if isinstance(node, dict) and len(node) > 2 and not any(isinstance(key, int) for key in node):
        for key, item in node.items():
            if isinstance(item, dict) and item.keys() == node.keys():
                yield {name: value for name, value in node.items() if name != key}
                yield from _chain(item)
                return
    yield node


def _is_wanted(node: Any, num_samples: int) -> bool:
    return type(node) is float or (isinstance(node, np.ndarray) and node.shape[:1] != (num_samples,))


def _slices(arrays: list[Array]) -> Iterator[list[Array]]:
    """Rows and columns, since tuples such as (iteration, order, value) arrive stacked."""
    dimensions = max(array.ndim for array in arrays)
    alike = [array for array in arrays if array.ndim == dimensions]
    for axis in range(dimensions if dimensions <= 3 else 0):
        lengths = [array.shape[axis] for array in alike]
        if max(lengths) <= MAX_RECORD_FIELDS and (dimensions > 1 or len(alike) > 1):
            for index in range(min(lengths)):
                yield [array[(slice(None),) * axis + (index,)] for array in alike]
    if dimensions == 2 and len(alike) == 1:
        yield [alike[0].T]


def _number_in(key: str | int) -> int | None:
    """3, "3", "M=3" and "(3, 0)" all number their entry."""
    if isinstance(key, int):
        return key
    match = re.fullmatch(r"\D{0,16}(\d{1,4})(?:, .*\))?", key)
    return int(match[1]) if match else None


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
    if brief or depth == 3:
        return heading
    indent = "\n" + "  " * (depth + 1)
    lines = [f"{indent}{str(key)[:60]!r}: {outline(item, depth=depth + 1)}" for key, item in items[:6]]
    return heading + "".join(lines) + f"{indent}..." * (len(items) > 6)
