"""Finds every sequence of numbers in a nested result, whatever its layout."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any

import numpy as np

from grader.judging.quantity import Array, Unreadable, is_numeric
from grader.sandbox.confined.plain import OPAQUE
from grader.sandbox.program import Returned

EVERY = "*"
MAX_RECORD_FIELDS = 12
MAX_STEPS = 300_000
MAX_NUMBERS = 100_000  # the Step 10 search holds about 500, or 7,000 with every iterate
MAX_DIMENSION = 4
Path = tuple[str | int, ...]
Nodes = list[tuple[int | None, Any]]  # each with the number in the key above it


@dataclass(eq=False)
class Series:
    path: Path  # keys and positions from the top, with EVERY for each level that was gathered
    values: Array
    labels: list[int | None]  # for single numbers: the number in the key above each
    is_slice: bool = False  # a row or column of arrays that hold several things
    is_padded: bool = False  # so probably indexed by order, not parallel to a list of the orders

    @cached_property
    def name(self) -> str:
        """The innermost key."""
        return next((step.lower() for step in self.path[::-1] if isinstance(step, str) and step != EVERY), "")

    @cached_property
    def is_whole_numbers(self) -> bool:
        return float(self.values[0]).is_integer() and bool((self.values == np.round(self.values)).all())

    def overlaps(self, other: "Series") -> bool:
        return len(self.path) == len(other.path) and all(
            a == b or EVERY in (a, b) for a, b in zip(self.path, other.path, strict=True)
        )


class Contents:
    """A result taken apart. Arrays with an entry for each sample, such as Y and P, are left out."""

    def __init__(self, result: Any, num_samples: int) -> None:
        self.result, self._num_samples = result, num_samples
        self._steps = self._numbers_seen = 0

    def _is_wanted(self, node: Any) -> bool:
        return type(node) is float or (
            isinstance(node, np.ndarray) and node.shape[:1] != (self._num_samples,)
        )

    @cached_property
    def leaves(self) -> list[tuple[str, Any]]:
        return list(leaves(self.result))

    @cached_property
    def numbers(self) -> Array:
        parts = [leaf for _, leaf in self.leaves if self._is_wanted(leaf)]
        numbers = np.concatenate([*parts, np.zeros(MAX_DIMENSION**2)], axis=None)
        if len(numbers) > MAX_NUMBERS:
            raise Unreadable("it is too large to search")
        return np.where(np.isfinite(numbers), numbers, 1e300)

    @cached_property
    def _groups(self) -> list[tuple[Path, Nodes]]:
        return list(self._gather([(None, self.result)], ()))

    @cached_property
    def whole_series(self) -> list[Series]:
        found = []
        for path, nodes in self._groups:
            labels = [label for label, node in nodes if type(node) is float]
            found += self._series(
                path, [node for _, node in nodes], labels if len(labels) == len(nodes) else []
            )
        return found

    @cached_property
    def all_series(self) -> list[Series]:
        found = list(self.whole_series)
        for path, nodes in self._groups:
            for parts in _slices([node for _, node in nodes if isinstance(node, np.ndarray)]):
                found += self._series(path, parts, [], is_slice=True)
        return found

    def _series(
        self, path: Path, parts: list[Any], labels: list[int | None], is_slice: bool = False
    ) -> list[Series]:
        """Padding (NaN, infinity, 0) is dropped, and a single number is no series."""
        if len(parts) == 1 and np.size(parts[0]) < 2:
            return []
        values = np.concatenate(parts, axis=None)
        self._numbers_seen += len(values)
        if self._numbers_seen > 30 * MAX_NUMBERS:
            raise Unreadable("it is too large to search")
        kept = np.isfinite(values) & (values != 0)
        labels = list(compress(labels, kept))
        return [Series(path, values[kept], labels, is_slice, not kept.all())] if kept.any() else []

    def _gather(self, nodes: Nodes, path: Path) -> Iterator[tuple[Path, Nodes]]:
        """The numbers at each path. A list is taken both as a sequence and, if short, as a record."""
        self._steps += len(nodes)
        if self._steps > MAX_STEPS:
            raise Unreadable("it is too large to search")
        if numeric := [(label, node) for label, node in nodes if self._is_wanted(node)]:
            yield path, numeric
        groups: dict[str | int, Nodes] = {}
        for label, node in nodes:
            if isinstance(node, list):
                groups.setdefault(EVERY, []).extend((label, item) for item in node)
                for position, item in enumerate(node if len(node) <= MAX_RECORD_FIELDS else []):
                    groups.setdefault(position, []).append((label, item))
            elif isinstance(node, dict):
                for key, item in (pair for link in _chain(node) for pair in link.items()):
                    step, order = _step_and_number(key)
                    groups.setdefault(step, []).append((label if order is None else order, item))
        for name, group in groups.items():
            yield from self._gather(group, (*path, name))


@lru_cache(8)
def contents_of(outcome: Returned, num_samples: int) -> Contents:
    """One result is compared with the key, with compositions and with each known mistake."""
    return Contents(outcome.value, num_samples)


def _chain(node: dict[Any, Any]) -> Iterator[dict[Any, Any]]:
    """A record that holds the next record of its own kind is a list in disguise."""
    if len(node) > 2:
        for key, item in node.items():
            if isinstance(item, dict) and isinstance(key, str) and item.keys() == node.keys():
                yield {name: value for name, value in node.items() if name != key}
                yield from _chain(item)
                return
    yield node


def _slices(arrays: list[Array]) -> Iterator[list[Array]]:
    """Rows and columns, since tuples such as (iteration, order, value) arrive stacked."""
    dimensions = max((array.ndim for array in arrays), default=0)
    alike = [array for array in arrays if array.ndim == dimensions]
    for axis in range(dimensions if dimensions <= 3 else 0):
        lengths = [array.shape[axis] for array in alike]
        if 1 < max(lengths) <= MAX_RECORD_FIELDS and (dimensions > 1 or len(alike) > 1):
            for index in range(min(lengths)):
                yield [array[(slice(None),) * axis + (index,)] for array in alike]
    if dimensions == 2 and len(alike) == 1:
        yield [alike[0].T]


@lru_cache(1024)
def _step_and_number(key: str | int) -> tuple[str, int | None]:
    """3, "3", "M=3" and "(3, 0)" all number their entry. So does "mdl_3", among keys that open alike."""
    if isinstance(key, int):
        return EVERY, key
    match = re.fullmatch(r"(\D{0,24})(\d{1,4})(?:, .*\))?", key)
    if not match:
        return key, None
    return EVERY if re.fullmatch(r"(?i)\W*([mk]|order)?[\W_]*", match[1]) else match[1], int(match[2])


def records(node: Any) -> Iterator[tuple[int | None, Any]]:
    """Every container, each with the integer key that it stands under."""
    items = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else []
    for key, item in items:
        if isinstance(item, dict | list):
            yield key if isinstance(node, dict) and isinstance(key, int) else None, item
            yield from records(item)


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
