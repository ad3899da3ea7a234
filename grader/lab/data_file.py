"""Advice on the student's saved Step 4 data: which reading it is, and the numbers that follow from it."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.files import decode
from grader.intake.submission import Submission, suffix
from grader.judging.quantity import Array
from grader.lab.handout import Handout
from grader.result import CheckResult, Measurement

SUFFIXES = {".npz", ".npy", ".csv"}
ROUNDED = 0.006  # a file may hold as few as two decimals
MAX_ARRAY_BYTES = 10 << 20
NUMBER = re.compile(r"[-+]?(\d++\.?\d*+|\.\d++)([eE][-+]?\d++)?")
LOOKS_LIKE_DATA = re.compile(r"data|sample|step_?4|(^|/)y\.", re.IGNORECASE)


class Samples(NamedTuple):
    Y: Array
    labels: NDArray[np.int64] | None


def read_samples(name: str, content: bytes) -> Samples | None:
    """Columns of whole numbers are labels or an index, and the other two are the coordinates."""
    try:
        tables = [_csv_table(decode(content))] if suffix(name) == ".csv" else list(_arrays(content))
    except Exception:  # what numpy and zipfile raise for a damaged file is open-ended
        return None
    found, whole_columns = [], []
    for table in tables:
        if table.ndim in (1, 2) and table.dtype.kind in "fiu" and max(table.shape) >= 20 and table.size:
            table = np.atleast_2d(table).astype(float)
            table = table.T if table.shape[0] < table.shape[1] else table
            is_whole = (table == np.round(table)).all(axis=0)
            whole_columns += list(table.T[is_whole])
            found += [table[:, ~is_whole]] * int((~is_whole).sum() == 2)
    if not found:
        return None
    Y = max(found, key=len)
    labels = [c - c.min() for c in whole_columns if len(c) == len(Y) and set(c) in ({0, 1, 2}, {1, 2, 3})]
    return Samples(Y, labels[0].astype(np.int64) if labels else None)


def _arrays(content: bytes) -> Iterator[Any]:
    stream = io.BytesIO(content)
    if not zipfile.is_zipfile(stream):
        yield np.lib.format.read_array(io.BytesIO(content))
        return
    with zipfile.ZipFile(stream) as archive:
        for member in archive.infolist()[:20]:
            if member.file_size <= MAX_ARRAY_BYTES and member.compress_type <= zipfile.ZIP_DEFLATED:
                array = io.BytesIO(archive.open(member).read(member.file_size))
                if b"'|O'" not in array.getvalue()[:128]:  # pickled objects are never opened
                    yield np.lib.format.read_array(array)


def _csv_table(text: str) -> Array:
    """Rows of numbers under any separator. Titles, headers and empty rows are passed over."""
    tables = []
    for separator in (";", "\t", "|", ",", None):
        rows = []
        for line in text.replace("\u2212", "-").splitlines():
            cells = [cell.strip().strip('"').strip() for cell in line.split(separator)]
            cells = [cell.replace(",", ".") for cell in cells if cell]
            if len(cells) >= 2 and all(map(NUMBER.fullmatch, cells)):
                rows.append(cells)
        tables.append([row for row in rows if len(row) == len(rows[len(rows) // 2])])
    return np.array(max(tables, key=len), dtype=float)


def implausibility(Y: Array, truth: list[Array]) -> str:
    """Why these cannot be 500 draws from the Step 4 mixture, or nothing. The bounds are 5 standard errors."""
    weights, means, covariances = truth
    if len(Y) != 500:
        return f"it has {len(Y)} samples, not 500"
    if not (np.abs(Y) < 1e6).all():
        return "some of its values are missing or enormous"
    mean = weights @ means
    total = np.tensordot(weights, covariances, 1) + (weights * (means - mean).T) @ (means - mean)
    if (np.abs(Y.mean(axis=0) - mean) > 5 * np.sqrt(np.diag(total) / len(Y))).any():
        return (
            f"its mean is {Y.mean(axis=0).round(2).tolist()}, and the mixture's is {mean.round(2).tolist()}"
        )
    offsets = Y[:, None] - means
    distances = np.einsum("nmi,mij,nmj->nm", offsets, np.linalg.inv(covariances), offsets)
    shares = np.bincount(distances.argmin(axis=1), minlength=3) / len(Y)
    if np.abs(shares - weights).max() > 0.11:
        return f"its clusters hold {shares.round(2).tolist()} of the samples, not about {weights.tolist()}"
    if not 1.45 < distances.min(axis=1).mean() < 2.4:
        return "its samples are not spread about the three means as the covariances of equation (10) require"
    return ""


def data_check(submission: Submission, handout: Handout) -> list[CheckResult]:
    paths = submission.of_this_lab(SUFFIXES)[:20]
    results = []
    for path in paths:
        samples = read_samples(path, submission.files[path])
        if samples and (len(samples.Y) == 500 or LOOKS_LIKE_DATA.search(path)):
            results.append(_advice(path, samples.Y, handout))
    for path in [] if results else filter(LOOKS_LIKE_DATA.search, paths):
        results.append(
            _result(False, f"{path} holds no table of samples with two coordinates that could be read.")
        )
    return sorted(results, key=lambda result: (result.status != "passed", not result.measurements))[:1]


def _advice(path: str, Y: Array, handout: Handout) -> CheckResult:
    if reading := handout.reading_of(Y, within=ROUNDED):
        runs, mdl = reading.experiments.runs, reading.experiments.mdl
        best = min(mdl, key=mdl.__getitem__)
        result = _result(
            True,
            f"{path} is reading {reading.data.reading} of Step 4's six ({reading.name}). "
            f"With it, Step 8 ends at a cost of {runs[0].costs[-1]:.3f}, "
            f"and the MDL is least at M = {best}, where it is {mdl[best]:.2f}.",
        )
        rows = [(f"final cost, {run.label}", run.costs[-1]) for run in runs]
        rows += [(f"MDL({M})", value) for M, value in mdl.items()]
        case = "what your report should hold"
        result.measurements = [
            Measurement(label, "", f"{value:.3f}", "", True, case) for label, value in rows
        ]
        return result
    if reason := implausibility(Y, handout.truth):
        return _result(False, f"{path} does not look like the Step 4 data: {reason}.")
    return _result(
        True,
        f"{path} is a plausible Step 4 sample, but none of the six usual ways of drawing it from seed 0, "
        "so your report's numbers will be your own.",
    )


def _result(plausible: bool, message: str) -> CheckResult:
    return CheckResult(
        "data.step4",
        "data",
        "Your Step 4 data file",
        "passed" if plausible else "failed",
        0,
        message,
        tested="This is advice and carries no points. Your code is judged on the grader's own inputs.",
    )
