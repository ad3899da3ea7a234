"""Finds the student's own Step 4 data. Seed 0 does not fix it, and any valid draw is right."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from grader.intake.submission import Submission
from grader.judging.quantity import Array
from grader.lab.data_file import SUFFIXES, implausibility, read_samples
from grader.lab.experiments import Data
from grader.lab.handout import Handout
from grader.lab.identity import MODULE
from grader.sandbox.launcher import Client
from grader.sandbox.scripts import Sighting, sightings
from grader.settings import Limits

SAME = 1e-9
MAX_SCRIPTS = 12
MAX_DATA_FILES = 20
MIN_AGREEMENT = 0.85  # of true labels with the nearest true mean; the clusters overlap by about 3%
WATCHED = ("run_em", "estimate_order")
DRAWS = re.compile(r"default_rng\(|RandomState\(|manual_seed\(|random\.seed\(")
SAVES = re.compile(r"\.(?:save|savez|savez_compressed|savetxt|dump|to_csv)\(")
USES = re.compile(r"(?<!def )\b(?:run_em|estimate_order)\(")


class OwnData(NamedTuple):
    data: Data
    origin: str  # completes "The data is ..."


def from_files(submission: Submission, handout: Handout) -> OwnData | None:
    for path in submission.of_this_lab(SUFFIXES)[:MAX_DATA_FILES]:
        samples = read_samples(path, submission.files[path])
        if samples and _is_a_draw(samples.Y, handout):
            labels = [] if samples.labels is None else [samples.labels.astype(float)]
            return OwnData(_data(samples.Y, labels, handout), f"that of {path}")
    return None


def from_scripts(submission: Submission, handout: Handout, client: Client, limits: Limits) -> OwnData | None:
    """The scripts run until they start a fit on a usual draw, or on another one as Step 8 or Step 10 does."""
    scripts = _scripts_in_order(submission)
    if not scripts:
        return None
    seen = sightings(client, submission, MODULE, scripts, WATCHED, handout.shape[0], limits)
    with closing(seen):
        for sighting in seen:
            Y = sighting.arguments[0] if sighting.arguments else None
            if Y is None or not _is_a_draw(Y, handout):
                continue
            if handout.reading_of(Y, SAME) or _starts_from_first_samples(sighting, Y):
                return OwnData(_data(Y, sighting.companions, handout), "what your scripts generate")
    return None


def from_report(handout: Handout, count_printed: Callable[[list[float]], int]) -> OwnData | None:
    """The one usual draw whose final costs the report prints. `count_printed` counts those."""
    counts = [
        count_printed([run.costs[-1] for run in reading.experiments.runs]) for reading in handout.readings
    ]
    best, second = sorted(counts, reverse=True)[:2]
    if best < 4 or best == second:
        return None
    return OwnData(handout.readings[counts.index(best)].data, "recognised from your report's costs")


def _scripts_in_order(submission: Submission) -> list[str]:
    """Those that make the data go before those that use it."""
    paths = submission.of_this_lab({".py", ".ipynb"})
    makers = [path for path in paths if DRAWS.search(submission.sources[path])]
    savers = [path for path in makers if SAVES.search(submission.sources[path])]
    users = [path for path in paths if USES.search(submission.sources[path])]
    if not makers and not submission.of_this_lab(SUFFIXES):
        return []
    only_savers = [path for path in savers if path not in users]
    return list(dict.fromkeys(only_savers + savers + users))[:MAX_SCRIPTS]


def _is_a_draw(Y: Array, handout: Handout) -> bool:
    return Y.shape == handout.shape and not implausibility(Y, handout.truth)


def _starts_from_first_samples(sighting: Sighting, Y: Array) -> bool:
    """A test may draw data of its own, but it has no reason to start as the handout's experiments do."""
    means = [
        value for value in sighting.arguments[1:] if value is not None and value.shape[1:] == Y.shape[1:]
    ]
    return any(len(value) < len(Y) and np.allclose(value, Y[: len(value)]) for value in means)


def _data(Y: Array, candidates: list[Array], handout: Handout) -> Data:
    if reading := handout.reading_of(Y, SAME):
        return reading.data
    labels = next(_true_labels(Y, candidates, handout), None)
    return Data(Y.tolist(), labels, None)


def _true_labels(Y: Array, candidates: list[Array], handout: Handout) -> Iterator[list[int]]:
    true_means = handout.truth[1]
    nearest = np.linalg.norm(Y[:, None] - true_means, axis=2).argmin(axis=1)
    for labels in candidates:
        is_labelling = labels.shape == nearest.shape and set(labels.tolist()) == set(range(len(true_means)))
        if is_labelling and np.mean(labels == nearest) > MIN_AGREEMENT:
            yield labels.astype(int).tolist()
