"""Reads samples, and their labels, from a .npy, .npz or .csv file of any layout."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.files import decode
from grader.intake.kinds import suffix
from grader.intake.submission import Submission
from grader.judging.quantity import Array
from grader.lab.handout import TRUE_ORDER

SUFFIXES = {".npz", ".npy", ".csv"}
MAX_FILES = 20
MAX_ARRAYS = 20  # in one .npz
MAX_ARRAY_BYTES = 10 << 20
MIN_SAMPLES = 20
ROUNDED = 0.006  # a file may hold as few as two decimals
NUMBER = r"[-+]?(\d++\.?\d*+|\.\d++)([eE][-+]?\d++)?"


class Samples(NamedTuple):
    Y: Array
    labels: NDArray[np.int64] | None


def data_files(submission: Submission) -> list[str]:
    return submission.of_this_lab(SUFFIXES)[:MAX_FILES]


def read_samples(name: str, content: bytes) -> Samples | None:
    """Columns of whole numbers are labels or an index, and the other two are the coordinates."""
    try:
        arrays = [_csv_table(decode(content))] if suffix(name) == ".csv" else list(_arrays(content))
    except Exception:  # what numpy and zipfile raise for a damaged file is open-ended
        return None
    coordinates, whole_columns = [], []
    for table in map(_upright, filter(_is_table, arrays)):
        is_whole = (table == np.round(table)).all(axis=0)
        whole_columns += list(table.T[is_whole])
        if np.count_nonzero(~is_whole) == 2:
            coordinates.append(table[:, ~is_whole])
    if not coordinates:
        return None
    Y = max(coordinates, key=len)
    for column in whole_columns:
        if len(column) == len(Y) and _are_labels(column):
            return Samples(Y, (column - column.min()).astype(np.int64))
    return Samples(Y, None)


def _is_table(array: NDArray[Any]) -> bool:
    is_numbers = array.dtype.kind in "fiu" and array.size > 0
    return is_numbers and array.ndim in (1, 2) and max(array.shape) >= MIN_SAMPLES


def _upright(array: NDArray[Any]) -> Array:
    """With a row for each sample."""
    table = np.atleast_2d(array).astype(float)
    return table.T if table.shape[0] < table.shape[1] else table


def _are_labels(column: Array) -> bool:
    """They count from 0 or from 1."""
    return set(column) in (set(range(TRUE_ORDER)), set(range(1, TRUE_ORDER + 1)))


def _arrays(content: bytes) -> Iterator[NDArray[Any]]:
    stream = io.BytesIO(content)
    if not zipfile.is_zipfile(stream):
        yield np.lib.format.read_array(io.BytesIO(content))
        return
    with zipfile.ZipFile(stream) as archive:
        for member in archive.infolist()[:MAX_ARRAYS]:
            if member.file_size <= MAX_ARRAY_BYTES and member.compress_type <= zipfile.ZIP_DEFLATED:
                stored = archive.open(member).read(member.file_size)
                if b"'|O'" not in stored[:128]:  # pickled objects are never opened
                    yield np.lib.format.read_array(io.BytesIO(stored))


def _csv_table(text: str) -> Array:
    """Under the separator that gives the most rows."""
    lines = text.replace("\u2212", "-").splitlines()
    tables = [_rows_of_numbers(lines, separator) for separator in (";", "\t", "|", ",", None)]
    return np.array(max(tables, key=len), dtype=float)


def _rows_of_numbers(lines: list[str], separator: str | None) -> list[list[str]]:
    """Titles, headers and rows of another width than the middle one are passed over."""
    is_number = re.compile(NUMBER).fullmatch
    rows = []
    for line in lines:
        cells = [cell.strip().strip('"').strip() for cell in line.split(separator)]
        cells = [cell.replace(",", ".") for cell in cells if cell]
        if len(cells) >= 2 and all(map(is_number, cells)):
            rows.append(cells)
    return [row for row in rows if len(row) == len(rows[len(rows) // 2])]
