"""CSV files as spreadsheets save them, and as spreadsheets can safely open them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError
from grader.files import decode

MAX_BYTES = 50 << 20
MAX_TITLE_ROWS = 20
FORMULA_START = tuple("=+-@\t\r")


class Table(NamedTuple):
    header: list[str]
    rows: list[tuple[int, list[str]]]  # each with its line number, and as long as the header at least
    delimiter: str
    above: list[tuple[int, list[str]]]  # the rows over the header, such as a title

    def column(self, *names: str) -> int | None:
        """That of the first of the names that the header has."""
        headings = [fold(heading) for heading in self.header]
        for name in map(fold, names):
            if name in headings:
                return headings.index(name)
        return None

    def has_column(self, *names: str) -> bool:
        return self.column(*names) is not None

    def cell(self, row: list[str], *names: str) -> str:
        """Empty if there is no such column."""
        column = self.column(*names)
        return "" if column is None else row[column]


@lru_cache(4096)  # a roster asks for the same headings in every row
def fold(heading: str) -> str:
    """Without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", heading.casefold())


def half_width(heading: str) -> str:
    """With plain brackets and digits for full-width ones."""
    return unicodedata.normalize("NFKC", heading)


def read_table(
    path: Path, is_header: Callable[[list[str], list[str]], bool], expected: str, is_strict: bool = False
) -> Table:
    """`is_header` sees a row, folded, and the row below it. A strict reading refuses a quote left open."""
    if path.stat().st_size > MAX_BYTES:
        raise GraderError(f"{path} is larger than {MAX_BYTES >> 20} MB.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise GraderError(f"{path} is a workbook. Save it as CSV.")
    text = decode(data)
    # The separator is the one that finds a header soonest, so that no cell further down can pose as one.
    found = [place for delimiter in ",;\t|" if (place := _find_header(text, delimiter, is_header))]
    if not found:
        raise GraderError(f"{path} has no header row with {expected}.")
    header_line, delimiter = min(found, key=lambda place: place[0])
    try:
        rows = list(_rows(text, delimiter, is_strict))
    except csv.Error as error:
        raise GraderError(f"{path}, {error}") from error
    header = dict(rows)[header_line]
    body = [(line, row + [""] * (len(header) - len(row))) for line, row in rows if line > header_line]
    above = [(line, row) for line, row in rows if line < header_line]
    return Table(header, [(line, row) for line, row in body if row != header], delimiter, above)


def _find_header(
    text: str, delimiter: str, is_header: Callable[[list[str], list[str]], bool]
) -> tuple[int, str] | None:
    rows = list(islice(_rows(text, delimiter, is_strict=False), MAX_TITLE_ROWS + 1))
    for (line, row), (_, below) in zip(rows, [*rows[1:], (0, [])], strict=False):
        if len(row) > 1 and is_header([fold(cell) for cell in row], below):
            return line, delimiter
    return None


def _rows(text: str, delimiter: str, is_strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Those that are not empty, each with the line on which it starts."""
    csv.field_size_limit(MAX_BYTES)
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=is_strict)
    line = 1
    try:
        for row in reader:
            if any(cells := [_cell(cell) for cell in row]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(f"line {line}: a quote is left open, or text follows a closing quote.") from error


def _cell(text: str) -> str:
    text = unicodedata.normalize("NFC", re.sub("[\0\u200b\ufeff]", "", text)).strip()
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA_START) else text


def parse_number(text: str) -> float | None:
    """Points are small, so a comma in them is a decimal comma."""
    text = unicodedata.normalize("NFKC", text).replace(",", ".").replace("−", "-")
    return (
        float(text) if re.fullmatch(r"[-+]?(\d++\.?\d*+|\.\d++)([eE][-+]?\d\d?)?", text, re.ASCII) else None
    )


def as_csv(rows: Iterable[Sequence[str | float]], delimiter: str = ",") -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    output = io.StringIO()
    writer = csv.writer(output, delimiter=delimiter)
    for row in rows:
        writer.writerow(_safe(cell) if isinstance(cell, str) else f"{round(cell, 2):g}" for cell in row)
    return output.getvalue()


def _safe(text: str) -> str:
    # Where Excel splits at semicolons, what follows one starts a cell too.
    text = re.sub(r"(?<=[;\t])(?=[=+@-])", "'", text)
    return "'" + text if text.lstrip(" ").startswith(FORMULA_START) and text != "-" else text


def for_excel(text: str) -> bytes:
    """Excel needs the byte order mark to read UTF-8, and plain ASCII is better off without it."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")
