"""CSV files as spreadsheets save them, and as spreadsheets can safely open them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError
from grader.files import decode

MAX_BYTES = 50 << 20
MAX_TITLE_ROWS = 20
DELIMITERS = ",;\t|"
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # of .xlsx and of .xls
INVISIBLE = re.compile("[\0\u200b\ufeff]")
NUMBER = re.compile(r"[-+]?(\d++\.?\d*+|\.\d++)([eE][-+]?\d\d?)?", re.ASCII)
FORMULA_START = tuple("=+-@\t\r")

IsHeader = Callable[[list[str], list[str]], bool]  # sees a row's cells, folded, and those of the row below


class Row(NamedTuple):
    line: int  # on which it starts
    cells: list[str]


class Table(NamedTuple):
    header: list[str]
    rows: list[Row]  # each is as long as the header at least
    delimiter: str
    above: list[Row]  # those over the header, such as a title

    def column(self, *names: str) -> int | None:
        """That of the first of the names that the header has."""
        headings = [fold(heading) for heading in self.header]
        for name in map(fold, names):
            if name in headings:
                return headings.index(name)
        return None

    def has_column(self, *names: str) -> bool:
        return self.column(*names) is not None

    def cell(self, cells: list[str], *names: str) -> str:
        """Empty if there is no such column."""
        column = self.column(*names)
        return "" if column is None else cells[column]


@lru_cache(4096)  # the same headings are asked for in every row
def fold(heading: str) -> str:
    """Without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", heading.casefold())


def half_width(heading: str) -> str:
    """With plain brackets and digits for full-width ones."""
    return unicodedata.normalize("NFKC", heading)


def read_table(path: Path, is_header: IsHeader, expected: str, is_strict: bool = False) -> Table:
    """`expected` describes the header, for an error. A strict reading refuses a quote left open."""
    text = _read_text(path)
    headers = {
        delimiter: header for delimiter in DELIMITERS if (header := _find_header(text, delimiter, is_header))
    }
    if not headers:
        raise GraderError(f"{path} has no header row with {expected}.")
    # The delimiter is the one that finds a header soonest, so that no cell further down can pose as one.
    delimiter = min(headers, key=lambda delimiter: headers[delimiter].line)
    header = headers[delimiter]
    try:
        rows = list(_rows(text, delimiter, is_strict))
    except csv.Error as error:
        raise GraderError(f"{path}, {error}") from error
    above = [row for row in rows if row.line < header.line]
    below = [_padded(row, len(header.cells)) for row in rows if row.line > header.line]
    # Two exports that were pasted together have the header twice.
    return Table(header.cells, [row for row in below if row.cells != header.cells], delimiter, above)


def _read_text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise GraderError(f"{path} is larger than {MAX_BYTES >> 20} MB.")
    data = path.read_bytes()
    if data.startswith(WORKBOOK_SIGNATURES):
        raise GraderError(f"{path} is a workbook. Save it as CSV.")
    return decode(data)


def _find_header(text: str, delimiter: str, is_header: IsHeader) -> Row | None:
    rows = islice(_rows(text, delimiter, is_strict=False), MAX_TITLE_ROWS + 1)
    for row, below in pairwise([*rows, Row(0, [])]):
        if len(row.cells) > 1 and is_header([fold(cell) for cell in row.cells], below.cells):
            return row
    return None


def _padded(row: Row, width: int) -> Row:
    return Row(row.line, row.cells + [""] * (width - len(row.cells)))


def _rows(text: str, delimiter: str, is_strict: bool) -> Iterator[Row]:
    """Those that are not empty."""
    csv.field_size_limit(MAX_BYTES)
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=is_strict)
    line = 1
    try:
        for row in reader:
            if any(cells := [_cell(cell) for cell in row]):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(f"line {line}: a quote is left open, or text follows a closing quote.") from error


def _cell(text: str) -> str:
    """Without the apostrophe that `as_csv` puts before a formula."""
    text = unicodedata.normalize("NFC", INVISIBLE.sub("", text)).strip()
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA_START) else text


def parse_number(text: str) -> float | None:
    """Points are small, so a comma in them is a decimal comma."""
    text = unicodedata.normalize("NFKC", text).replace(",", ".").replace("−", "-")
    return float(text) if NUMBER.fullmatch(text) else None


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
