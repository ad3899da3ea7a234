"""What run_em, mdl and estimate_order would return if rightly built on the student's own functions."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from grader.judging.key import Case
from grader.judging.quantity import Array, Malformed
from grader.judging.rules import Breakdown, Call, Composed, Way
from grader.lab.compare import as_array, as_number, as_parts, as_run
from grader.lab.experiments import initial_mixture
from grader.lab.functions import MIXTURE, sizes_of
from grader.lab.search.expected import ExpectedSearch
from grader.sandbox.program import Returned

Mixture = list[Array]
VISIBLE = 5e-3  # a relative change that is well clear of every tolerance


class Fitted(NamedTuple):
    mixture: Mixture
    history: list[float]  # log likelihoods
    mdl_values: list[float]


class Composer:
    def __init__(self, call: Call, case: Case) -> None:
        self._call, self.case = call, case
        self.Y, self.sizes = case.arguments[0], sizes_of(case)

    def ways(self) -> list[Way]:
        if self.case.function == "mdl":
            return [Way(self._mdl)]
        if self.case.function == "run_em":
            return [Way(self._run_em)]
        return [
            Way(partial(self._search, self._fit_in_one_run), through="run_em"),
            Way(partial(self._search, self._fit_by_single_runs), through="run_em"),
            Way(partial(self._search, self._fit_by_steps)),
        ]

    def _get(self, function: str, read: Callable[[Any], list[Array]], *arguments: Any) -> list[Array]:
        outcome = self._call(function, [self.Y, *arguments])
        try:
            parts = read(outcome.value) if isinstance(outcome, Returned) else None
        except Malformed:
            parts = None
        if parts is None or not all(np.isfinite(part).all() for part in parts):
            raise Breakdown
        return parts

    def _number(self, function: str, mixture: Mixture) -> float:
        (value,) = self._get(function, lambda value: [as_number(value)], *mixture)
        if value.ndim:
            raise Breakdown
        return float(value)

    def _checked(self, mixture: Mixture, M: int) -> Mixture:
        p = self.Y.shape[1]
        if [part.shape for part in mixture] != [(M,), (M, p), (M, p, p)]:
            raise Breakdown
        return mixture

    def _iterates(self, mixture: Mixture) -> Iterator[Mixture]:
        M = len(mixture[0])
        for _ in range(self.sizes.iterations):
            (P,) = self._get("e_step", lambda value: [as_array(value, "P")], *mixture)
            if P.shape != (len(self.Y), M):
                raise Breakdown
            mixture = self._checked(self._get("m_step", lambda value: as_parts(value, MIXTURE), P), M)
            yield mixture

    def _run(self, mixture: Mixture, iterations: int) -> tuple[Mixture, list[float]]:
        *fitted, history = self._get("run_em", as_run, *mixture, iterations)
        if len(history) > 2 * iterations + 25:
            raise Breakdown
        return self._checked(fitted, len(mixture[0])), history.tolist()

    def _mdl(self) -> Composed:
        penalty = self.case.given["penalties"][self.sizes.M]
        value = penalty - self._number("log_likelihood", self.case.arguments[1:])
        return Composed(value, penalty > VISIBLE * abs(value))

    def _run_em(self) -> Composed:
        start = self.case.arguments[1:4]
        iterates = [start, *self._iterates(start)]
        history = [self._number("log_likelihood", mixture) for mixture in iterates]
        return Composed([*iterates[-1], history], _differ(iterates[1], iterates[-1]))

    def _fit_in_one_run(self, mixture: Mixture) -> Fitted:
        return Fitted(*self._run(mixture, self.sizes.iterations), [])

    def _fit_by_single_runs(self, mixture: Mixture) -> Fitted:
        history, values = [], []
        for _ in range(self.sizes.iterations):
            mixture, recorded = self._run(mixture, 1)
            history += recorded
            values.append(self._number("mdl", mixture))
        return Fitted(mixture, history, values)

    def _fit_by_steps(self, mixture: Mixture) -> Fitted:
        iterates = list(self._iterates(mixture))
        history, values = ([self._number(name, m) for m in iterates] for name in ("log_likelihood", "mdl"))
        return Fitted(iterates[-1], history, values)

    def _search(self, fit: Callable[[Mixture], Fitted]) -> Composed:
        """The parameters are fixed by the way of fitting. An MDL may come from mdl or from a penalty."""
        max_order, iterations = self.sizes.M, self.sizes.iterations
        start = initial_mixture(self.case.arguments[2])
        parameters, finals, pool, shortest, longest, moved = {}, [], [], 0, 0, False
        for M in range(max_order, 0, -1):
            mixture, history, values = fit(start)
            mdl = [self._number("mdl", end) for end in (start, mixture)]
            likelihood = [self._number("log_likelihood", end) for end in (start, mixture)]
            ends = [history[0], history[-1]] if history else likelihood
            penalties = np.array(
                [self.case.given["penalties"][M], *np.add(mdl, likelihood), *np.add(mdl, ends)]
            )
            parameters[M] = mixture
            finals.append([mdl[1], *(penalties - likelihood[1]), *(penalties - ends[1])])
            pool += [*mdl, *values, *np.subtract.outer(penalties, history + likelihood).ravel()]
            # A faulty history can be short, and the student's code may drop its first entry as the start.
            shortest += min(iterations, max(len(values), len(history) - 1))
            longest += max(iterations, len(history)) + 3
            moved = moved or _differ(start, mixture)
            if M > 1:
                merged = self._get("merge_closest", lambda value: as_parts(value, MIXTURE), *mixture)
                start = self._checked(merged, M - 1)
        return Composed(
            ExpectedSearch(parameters, np.array(finals[::-1]), [], pool, shortest, longest), moved
        )


def _differ(one: Mixture, other: Mixture) -> bool:
    return any(np.abs(a - b).max() > VISIBLE * np.abs(b).max() for a, b in zip(one, other, strict=True))
