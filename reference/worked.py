"""The worked solution: every computed deliverable, for a marker to hold beside a student's report."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from markdown_it import MarkdownIt
from markupsafe import Markup

from grader.errors import GraderError
from grader.feedback.html import SIGNATURE, environment
from grader.files import refuse_foreign, write_atomically
from grader.lab.data_file import Samples, implausibility, read_samples
from grader.lab.experiments import pairing
from grader.lab.report.answers import QUESTIONS
from grader.lab.report.deliverables import SPECIFIED_IN
from reference import data, experiments, lab6, lesson, plots, rubric
from reference.lab6 import Array, Mixture

MAX_SAMPLES = 20_000
GOOD_COST_MARGIN = 10.0  # the poor local maxima lie 30 or more above the best


def write_solution(out: Path, source: Path | int) -> None:
    """`source` is a student's data file, or the number of a reading."""
    if isinstance(source, int):
        reading = data.READINGS[source - 1]
        samples, origin = Samples(*data.generate(reading)), f"reading {source} of Step 4 ({reading})"
    else:
        samples, origin = _student_samples(source), source.name
    template = environment(Path(__file__).parent).get_template("worked.html")
    try:
        page = template.render(
            origin=origin, **deliverables(samples), **_written(), lesson=lesson.work_lesson()
        )
    except np.linalg.LinAlgError as error:
        raise GraderError(f"EM breaks down on {origin}: {error}.") from error
    refuse_foreign(out, SIGNATURE)
    write_atomically(out, page)


def _written() -> dict[str, Any]:
    """What is the same on every draw."""
    entries, markdown = rubric.read_rubric(), MarkdownIt("commonmark", {"html": False})

    def specification(function: str) -> Markup:
        return Markup(markdown.render(re.sub(r"(?m)^#", "###", rubric.specification_of(function))))

    return {
        "derivations": entries["pdf.D2.derivations"]["answer"],
        "specifications": {
            name: list(map(specification, functions)) for name, functions in SPECIFIED_IN.items()
        },
        "answers": [(question, entries[f"pdf.D13.answer{n}"]["answer"]) for n, question in QUESTIONS.items()],
    }


def _student_samples(file: Path) -> Samples:
    samples = read_samples(file.name, file.read_bytes())
    if not samples or not (np.abs(samples.Y) < 1e6).all() or len(samples.Y) > MAX_SAMPLES:
        raise GraderError(
            f"{file} holds no table of 20 to {MAX_SAMPLES:,} samples with two finite coordinates."
        )
    return samples


def aligned(mixture: Mixture) -> Mixture:
    """The components in the order that puts their means closest, in total, to the true ones."""
    best = pairing(mixture[1], data.TRUE_MEANS)
    return mixture[0][best], mixture[1][best], mixture[2][best]


def deliverables(samples: Samples) -> dict[str, Any]:
    Y, labels = samples
    if labels is None:  # a file of samples alone still has its labels, if it is one of the six
        generated = (data.generate(reading) for reading in data.READINGS)
        labels = next(
            (x for other, x in generated if other.shape == Y.shape and np.allclose(other, Y, atol=0.006)),
            None,
        )
    likely = lab6.e_step(Y, *data.TRUTH).argmax(axis=1)
    truth = likely if labels is None else labels
    fits = experiments.six_fits(Y)
    values, parameters, traces = experiments.order_search(Y)
    least_cost = min(fit.costs[-1] for fit in fits.values())
    merged_cost = -lab6.log_likelihood(Y, *parameters[3])

    def run(number: int, label: str) -> dict[str, Any]:
        mixture, cost = aligned(fits[label].mixture), fits[label].costs[-1]
        hard = lab6.e_step(Y, *mixture).argmax(axis=1)
        return {
            "label": label,
            "cost": cost,
            "mixture": mixture,
            "error": np.mean(hard != truth),
            "is_good": cost < min(least_cost, merged_cost) + GOOD_COST_MARGIN,
            "plot": plots.figure(
                f"run{number}", lambda axes: plots.clusters(axes, Y, hard, mixture, "hard label")
            ),
        }

    step8 = fits["Step 8"]
    figures: dict[str, Markup] = {
        "d1": plots.figure("d1", lambda axes: plots.scatter(axes, Y, truth, "class")),
        "d5": plots.figure("d5", lambda axes: plots.cost_curves(axes, {"Step 8": step8})),
        "d8": plots.figure("d8", lambda axes: plots.cost_curves(axes, fits)),
        "d11": plots.figure("d11", lambda axes: plots.mdl_trace(axes, traces)),
        "d12": plots.figure("d12", lambda axes: plots.mdl_by_order(axes, values)),
    }
    return {
        "Y": Y,
        "has_labels": labels is not None,
        "warning": implausibility(Y, list(data.TRUTH)),
        "truth": data.TRUTH,
        "figures": figures,
        "step7": _step7(Y, truth, step8.costs),
        "runs": [run(number, label) for number, label in enumerate(fits)],
        "last_drop": step8.costs[-2] - step8.costs[-1],
        "mdl": dict(sorted(values.items())),
        "best_order": min(values, key=values.__getitem__),
        "merged_cost": merged_cost,
        "least_random_cost": min(fit.costs[-1] for fit in list(fits.values())[1:]),
    }


def _step7(Y: Array, labels: Any, costs: Array) -> dict[str, float]:
    P = lab6.e_step(np.vstack([Y, [1000.0, -1000.0]]), *data.TRUTH)
    classes = np.unique(labels)
    direct = (
        [np.mean(labels == m) for m in classes],
        [Y[labels == m].mean(axis=0) for m in classes],
        [np.cov(Y[labels == m].T, bias=True) for m in classes],
    )
    hard = lab6.m_step(Y, (labels[:, None] == classes).astype(float))
    one = lab6.m_step(Y, np.ones((len(Y), 1)))
    centered = Y - one[1][0]
    densities = np.exp(-0.5 * np.sum(centered @ np.linalg.inv(one[2][0]) * centered, axis=1))
    from_truth = experiments.fit(Y, data.TRUTH).mixture

    def gap(first: Any, second: Any) -> float:
        return max(float(np.abs(np.subtract(a, b)).max()) for a, b in zip(first, second, strict=True))

    return {
        "e_step: largest |row sum − 1|, with a sample at (1000, −1000)": np.abs(P.sum(axis=1) - 1).max(),
        "m_step: largest difference from the class statistics (the 1e-6 I term)": gap(hard, direct),
        "log_likelihood for M = 1": lab6.log_likelihood(Y, *one),
        "the Gaussian log density, summed directly": np.log(
            densities / (2 * np.pi * np.linalg.det(one[2][0]) ** 0.5)
        ).sum(),
        "run_em: largest decrease of the log likelihood in Step 8": max(np.diff(costs).max(), 0),
        "run_em: largest drift from the true parameters in 20 iterations": gap(from_truth, data.TRUTH),
    }
