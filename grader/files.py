"""Reading text as people save it, and writing files whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from grader.errors import GraderError

ENCODINGS = ["utf_8", "cp1252", "latin_1", "utf_16"]  # the last is chosen by its byte order mark
PARTIAL_SUFFIX = ".partial"


def decode(data: bytes) -> str:
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    # The library's own ranking takes the × of a shape for a sign of garbled text.
    return str(min(readings, key=lambda reading: ENCODINGS.index(reading.encoding)))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a file to write, which then takes the path's place in one step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}{PARTIAL_SUFFIX}")
    try:
        yield partial
        os.replace(partial, path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def refuse_foreign(path: Path, signature: str) -> None:
    """An earlier output of the grader's may be replaced. Nothing else may."""
    if path.exists() and signature.encode() not in (content := path.read_bytes()) and content:
        raise GraderError(f"{path} is not the grader's, so it was not overwritten. Give another --out.")


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
