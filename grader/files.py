"""Reading text as people save it, and writing files whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.errors import GraderError

PARTIAL_SUFFIX = ".partial"


def decode(data: bytes) -> str:
    from ftfy import guess_bytes  # late: it is slow to import, and --help never needs it

    return guess_bytes(data)[0].removeprefix("\ufeff")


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
