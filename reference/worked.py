"""The worked solution: every deliverable, for a marker to hold beside a student's report."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from markdown_it import MarkdownIt
from markupsafe import Markup
from numpy.typing import NDArray

from grader.errors import GraderError
from grader.feedback.html import SIGNATURE, environment
from grader.files import refuse_foreign, write_atomically
from grader.lab.data_file import MIN_SAMPLES, ROUNDED, Samples, read_samples
from grader.lab.experiments import pairing
from grader.lab.functions import FUNCTIONS
from grader.lab.handout import ITERATIONS, MAX_ORDER, NUM_SAMPLES, TRUE_ORDER, TRUTH
from grader.lab.identity import TITLE
from grader.lab.plausibility import ENORMOUS, implausibility
from grader.lab.report.answers import QUESTIONS
from grader.lab.report.deliverables import SPECIFIED_IN
from reference import data, experiments, lab6, lesson, plots, rubric
from reference.experiments import Fit
from reference.lab6 import Array, Mixture
from reference.placeholders import PLACEHOLDERS

MAX_SAMPLES = max(20_000, NUM_SAMPLES)
GOOD_COST_MARGIN = 0.02 * NUM_SAMPLES  # the poor local maxima lie three times as far above the best
Labels = NDArray[np.int64]


class ShownFit(NamedTuple):
    label: str
    cost: float
    mixture: Mixture  # in the order of the true components
    error: float  # the share of the hard labels that are wrong
    is_good: bool
    plot: Markup


def write_solution(out: Path, source: Path | int) -> None:
    """`source` is a student's data file, or the number of a reading."""
    if isinstance(source, int):
        reading = data.READINGS[source - 1]
        samples, origin = Samples(*data.generate(reading)), f"reading {source} of Step 4 ({reading})"
    else:
        samples, origin = _student_samples(source), source.name
    try:
        computed = _computed(samples)
    except np.linalg.LinAlgError as error:
        raise GraderError(f"EM breaks down on {origin}: {error}.") from error
    template = environment(Path(__file__).parent).get_template("worked.html")
    page = template.render(
        title=TITLE, origin=origin, lesson=lesson.work_lesson(), **computed, **_written(), **PLACEHOLDERS
    )
    refuse_foreign(out, SIGNATURE)
    write_atomically(out, page)


def _student_samples(file: Path) -> Samples:
    samples = read_samples(file.name, file.read_bytes())
    least = max(MIN_SAMPLES, MAX_ORDER)
    if not samples or not (np.abs(samples.Y) < ENORMOUS).all() or not least <= len(samples.Y) <= MAX_SAMPLES:
        raise GraderError(
            f"{file} holds no table of {least} to {MAX_SAMPLES:,} samples with two finite coordinates."
        )
    if samples.labels is None:  # a file of samples alone still has its labels, if it is a usual draw
        for Y, labels in map(data.generate, data.READINGS):
            if Y.shape == samples.Y.shape and np.allclose(Y, samples.Y, atol=ROUNDED):
                return Samples(samples.Y, labels)
    return samples


def _written() -> dict[str, Any]:
    """What is the same on every draw."""
    entries, markdown = rubric.read_rubric(), MarkdownIt("commonmark", {"html": False})

    def specification(function: str) -> Markup:
        two_levels_down = re.sub(r"(?m)^#", "###", rubric.specification_of(function))
        return Markup(markdown.render(two_levels_down))

    return {
        "derivations": entries["pdf.D2.derivations"]["answer"],
        "specified_in": SPECIFIED_IN,
        "specifications": {function: specification(function) for function in FUNCTIONS},
        "answers": [(question, entries[f"pdf.D13.answer{n}"]["answer"]) for n, question in QUESTIONS.items()],
    }


def _computed(samples: Samples) -> dict[str, Any]:
    Y = samples.Y
    labels = lab6.e_step(Y, *TRUTH).argmax(axis=1) if samples.labels is None else samples.labels
    fits = experiments.fits_by_start(Y)
    step8, *random_starts = fits.values()
    values, parameters, traces = experiments.order_search(Y)
    merged_cost = -lab6.log_likelihood(Y, *parameters[TRUE_ORDER])
    least_random_cost = min(fit.costs[-1] for fit in random_starts)
    least_cost = min(step8.costs[-1], least_random_cost, merged_cost)
    return {
        "Y": Y,
        "has_labels": samples.labels is not None,
        "warning": implausibility(Y),
        "truth": TRUTH,
        "figures": {
            "d1": plots.figure("d1", lambda axes: plots.scatter(axes, Y, labels, "class")),
            "d5": plots.figure("d5", lambda axes: plots.cost_curves(axes, {"Step 8": step8})),
            "d8": plots.figure("d8", lambda axes: plots.cost_curves(axes, fits)),
            "d11": plots.figure("d11", lambda axes: plots.mdl_trace(axes, traces)),
            "d12": plots.figure("d12", lambda axes: plots.mdl_by_order(axes, values)),
        },
        "step7": _step7(Y, labels, step8.costs),
        "fits": [_shown(label, fit, Y, labels, least_cost) for label, fit in fits.items()],
        "last_drop": step8.costs[-2] - step8.costs[-1],
        "mdl": dict(sorted(values.items())),
        "best_order": min(values, key=lambda M: values[M]),
        "merged_cost": merged_cost,
        "least_random_cost": least_random_cost,
    }


def _aligned(mixture: Mixture) -> Mixture:
    """The components in the order of the true ones."""
    weights, means, covariances = mixture
    order = pairing(means)
    return weights[order], means[order], covariances[order]


def _shown(label: str, fit: Fit, Y: Array, labels: Labels, least_cost: float) -> ShownFit:
    mixture, cost = _aligned(fit.mixture), fit.costs[-1]
    hard = lab6.e_step(Y, *mixture).argmax(axis=1)
    name = re.sub(r"\W", "", label)
    plot = plots.figure(name, lambda axes: plots.clusters(axes, Y, hard, mixture, "hard label"))
    return ShownFit(label, cost, mixture, np.mean(hard != labels), cost < least_cost + GOOD_COST_MARGIN, plot)


def _step7(Y: Array, labels: Labels, costs: Array) -> dict[str, float]:
    P = lab6.e_step(np.vstack([Y, [1000.0, -1000.0]]), *TRUTH)
    classes = np.unique(labels)
    class_statistics = (
        np.array([np.mean(labels == m) for m in classes]),
        np.array([Y[labels == m].mean(axis=0) for m in classes]),
        np.array([np.cov(Y[labels == m].T, bias=True) for m in classes]),
    )
    hard_gap = _largest_gap(lab6.m_step(Y, (labels[:, None] == classes).astype(float)), class_statistics)
    one_component = lab6.m_step(Y, np.ones((len(Y), 1)))
    _, (mean,), (covariance,) = one_component
    exponents = -0.5 * np.sum((Y - mean) @ np.linalg.inv(covariance) * (Y - mean), axis=1)
    densities = np.exp(exponents) / (2 * np.pi * np.sqrt(np.linalg.det(covariance)))
    drift = _largest_gap(experiments.fit(Y, TRUTH).mixture, TRUTH)
    return {
        "e_step: largest |row sum − 1|, with a sample at (1000, −1000)": np.abs(P.sum(axis=1) - 1).max(),
        "m_step: largest difference from the class statistics (the 1e-6 I term)": hard_gap,
        "log_likelihood for M = 1": lab6.log_likelihood(Y, *one_component),
        "the Gaussian log density, summed directly": np.log(densities).sum(),
        "run_em: largest decrease of the log likelihood in Step 8": max(np.diff(costs).max(), 0),
        f"run_em: largest drift from the true parameters in {ITERATIONS} iterations": drift,
    }


def _largest_gap(one: Mixture, other: Mixture) -> float:
    return max(float(np.abs(a - b).max()) for a, b in zip(one, other, strict=True))
