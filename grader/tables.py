"""CSV files as spreadsheets save them, and as spreadsheets can safely open them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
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

    def column(self, *names: str) -> int | None:
        headings = [fold(heading) for heading in self.header]
        return next((headings.index(fold(name)) for name in names if fold(name) in headings), None)


def fold(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def read_table(path: Path, is_header: Callable[[list[str], list[str]], bool], expected: str) -> Table:
    """`is_header` sees a row, folded, and the row below it. The separator is the one that yields a header."""
    if path.stat().st_size > MAX_BYTES:
        raise GraderError(f"{path} is larger than {MAX_BYTES >> 20} MB.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise GraderError(f"{path} is a workbook. Save it as CSV.")
    text = decode(data)
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=delimiter != "\t"
        )
        try:
            rows = [(reader.line_num, [_cell(cell) for cell in row]) for row in reader]
        except csv.Error as error:
            raise GraderError(f"{path}, line {reader.line_num}: {error}.") from error
        rows = [(line, row) for line, row in rows if any(row)]
        for index, (_, header) in enumerate(rows[:MAX_TITLE_ROWS]):
            below = rows[index + 1][1] if index + 1 < len(rows) else []
            if len(header) > 1 and is_header([fold(cell) for cell in header], below):
                body = [(line, row + [""] * (len(header) - len(row))) for line, row in rows[index + 1 :]]
                return Table(header, [item for item in body if item[1] != header], delimiter)
    raise GraderError(f"{path} has no header row with {expected}.")


def _cell(text: str) -> str:
    text = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text)).strip()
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
