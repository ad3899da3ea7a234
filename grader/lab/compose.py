"""What run_em, mdl and estimate_order would return if rightly built on the student's own functions."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from grader.judging.key import Case
from grader.judging.quantity import Array, Malformed
from grader.judging.rules import Breakdown, Caller, Composed, Way
from grader.lab.experiments import initial_mixture
from grader.lab.forms import as_mixture, as_number, as_posteriors, as_run
from grader.lab.functions import sizes_of
from grader.lab.handout import ITERATIONS
from grader.lab.search.expected import MAX_EXTRA_POINTS, ExpectedSearch
from grader.sandbox.outcomes import Returned

Mixture = list[Array]
VISIBLE = 5e-3  # a relative change that is well clear of every tolerance


class Fitted(NamedTuple):
    mixture: Mixture
    history: list[float]  # log likelihoods
    mdl_values: list[float]


class Acceptable(NamedTuple):
    """What a search may record as the MDL of one order."""

    finals: list[float]
    in_trace: list[float]


class Composer:
    def __init__(self, call: Caller, case: Case) -> None:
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
            (P,) = self._get("e_step", lambda value: [as_posteriors(value)], *mixture)
            if P.shape != (len(self.Y), M):
                raise Breakdown
            mixture = self._checked(self._get("m_step", as_mixture, P), M)
            yield mixture

    def _run(self, mixture: Mixture, iterations: int) -> tuple[Mixture, list[float]]:
        *fitted, history = self._get("run_em", as_run, *mixture, iterations)
        if len(history) > 2 * iterations + ITERATIONS + 5:  # more than any slip in the count explains
            raise Breakdown
        return self._checked(fitted, len(mixture[0])), history.tolist()

    def _mdl(self) -> Composed:
        penalty = self.case.given["penalties"][self.sizes.M]
        value = penalty - self._number("log_likelihood", self.case.arguments[1:])
        return Composed(value, penalty > VISIBLE * abs(value))

    def _run_em(self) -> Composed:
        _, *start, _ = self.case.arguments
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
        history = [self._number("log_likelihood", iterate) for iterate in iterates]
        values = [self._number("mdl", iterate) for iterate in iterates]
        return Fitted(iterates[-1], history, values)

    def _search(self, fit: Callable[[Mixture], Fitted]) -> Composed:
        """The parameters are fixed by the way of fitting, but the MDL values are not."""
        _, max_order, initial_means, iterations = self.case.arguments
        start = initial_mixture(initial_means)
        parameters, finals, in_trace = {}, [], []
        shortest, longest, has_moved = 0, 0, False
        for M in range(max_order, 0, -1):
            fitted = fit(start)
            acceptable = self._acceptable(start, fitted)
            parameters[M] = fitted.mixture
            finals.append(acceptable.finals)
            in_trace += acceptable.in_trace
            # A faulty history can be short, and the student's code may drop its first entry as the start.
            shortest += min(iterations, max(len(fitted.mdl_values), len(fitted.history) - 1))
            longest += max(iterations, len(fitted.history)) + MAX_EXTRA_POINTS
            has_moved = has_moved or _differ(start, fitted.mixture)
            if M > 1:
                start = self._checked(self._get("merge_closest", as_mixture, *fitted.mixture), M - 1)
        search = ExpectedSearch(
            parameters,
            values=np.array(finals[::-1]),
            steps=[],
            extras=in_trace,
            shortest_trace=shortest,
            longest_trace=longest,
        )
        return Composed(search, has_moved)

    def _acceptable(self, start: Mixture, fitted: Fitted) -> Acceptable:
        """An MDL may come from mdl, or be a penalty less a log likelihood. The penalty may be the right
        one, or the gap between the student's mdl and their likelihood or history, at either end."""
        ends = (start, fitted.mixture)
        mdl = [self._number("mdl", end) for end in ends]
        likelihood = [self._number("log_likelihood", end) for end in ends]
        recorded = [fitted.history[0], fitted.history[-1]] if fitted.history else likelihood
        right_penalty = self.case.given["penalties"][len(start[0])]
        penalties = np.array([right_penalty, *np.add(mdl, likelihood), *np.add(mdl, recorded)])
        from_penalties = np.subtract.outer(penalties, fitted.history + likelihood).ravel()
        return Acceptable(
            finals=[mdl[-1], *(penalties - likelihood[-1]), *(penalties - recorded[-1])],
            in_trace=[*mdl, *fitted.mdl_values, *from_penalties],
        )


def _differ(one: Mixture, other: Mixture) -> bool:
    return any(np.abs(a - b).max() > VISIBLE * np.abs(b).max() for a, b in zip(one, other, strict=True))
