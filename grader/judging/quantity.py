"""One value of the student's beside the expected one: whether they agree, and if not, how they differ."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.result import Measurement

Array = NDArray[np.float64]


class Malformed(Exception):
    """The result does not have the parts that the signature promises."""


class Unreadable(Exception):
    """The result may be right, but the grader cannot find its parts."""


def is_numeric(value: Any) -> bool:
    return isinstance(value, float | np.ndarray)


def number(value: float) -> str:
    return f"{value:.7g}"


@dataclass
class Quantity:
    label: str
    got: Array
    expected: Array
    tolerance: float
    relative: bool = True  # to the expected array's largest entry

    @cached_property
    def agrees(self) -> bool:
        if self.got.shape != self.expected.shape:
            return False
        if not self.expected.size:
            return True
        largest = np.abs(self.expected).max()
        if np.isfinite(largest):
            return bool(np.abs(self.got - self.expected).max() <= self._allowance(largest))
        # Only a known mistake's output is not finite. NaN then matches NaN, and each infinity itself.
        allowance = self._allowance(np.abs(self.expected[np.isfinite(self.expected)]).max(initial=0))
        return bool(np.isclose(self.got, self.expected, 0, allowance, equal_nan=True).all())

    def _allowance(self, largest: float) -> float:
        return self.tolerance * largest if self.relative else self.tolerance

    def _worst(self) -> tuple[int, ...]:
        errors = np.abs(self.got - self.expected)
        flat = errors.size - 1 if self.agrees and errors.ndim == 1 else errors.argmax()  # NaN comes first
        return tuple(int(index) for index in np.unravel_index(flat, errors.shape))

    def _entry(self, index: tuple[int, ...]) -> str:
        return f"{self.label}{list(index)}" if index else self.label

    def measurement(self) -> Measurement:
        tolerance = f"± {self._allowance(np.abs(self.expected).max(initial=0)):.2g}"
        if self.got.shape != self.expected.shape or not self.got.size:
            return Measurement(
                f"shape of {self.label}", str(self.got.shape), str(self.expected.shape), "exact", False
            )
        index = self._worst()
        got, expected = number(self.got[index]), number(self.expected[index])
        if got == expected and not self.agrees:
            got, expected = repr(float(self.got[index])), repr(float(self.expected[index]))
        return Measurement(self._entry(index), got, expected, tolerance, self.agrees)

    def difference(self) -> str:
        """What a person would notice first."""
        got, expected = self.got, self.expected
        if got.shape != expected.shape:
            if got.ndim == expected.ndim == 1:
                return f"The length of {self.label} is {len(got)}, not {len(expected)}."
            transposed = " It looks transposed." * (got.shape == expected.shape[::-1])
            return f"The shape of {self.label} is {got.shape}, not {expected.shape}.{transposed}"
        shown = self.measurement()
        fact = f"{shown.label} is {shown.got}, not {shown.expected}."
        fact = fact if self.label.isidentifier() else fact[0].upper() + fact[1:]
        if not np.isfinite(got).all():
            return f"{fact} Look for 0/0, an overflow, or the logarithm of 0 or of a negative number."
        factor = float(np.vdot(got, expected) / np.vdot(expected, expected))
        offset = float(np.mean(got - expected))
        if self._like(-expected):
            return f"{fact} The sign is reversed."
        if got.size > 1 and self._like(factor * expected):
            return f"{fact} Every entry is {factor:.4g} times the expected one."
        if got.size > 1 and self._like(expected + offset):
            return f"{fact} Every entry is off by {offset:.4g}."
        if got.size > 1:
            return f"{fact} That is the largest difference."
        return f"{fact} That is {offset:+.4g} off, or {factor:.4g} times the expected value."

    def _like(self, values: Array) -> bool:
        return Quantity("", self.got, values, self.tolerance, self.relative).agrees


@dataclass
class Violation(Quantity):
    """A fault that is better told in a sentence than as two numbers."""

    sentence: str = ""

    @cached_property
    def agrees(self) -> bool:
        return False

    def difference(self) -> str:
        return self.sentence
