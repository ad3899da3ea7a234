"""Reading text as people save it, and writing files whole or not at all."""

import os
import secrets
from pathlib import Path

PARTIAL_SUFFIX = ".partial"


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes  # late: it is slow to import, and --help never needs it

    return str(from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100).best() or "")


def write_atomically(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}{PARTIAL_SUFFIX}")
    try:
        partial.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        os.replace(partial, path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise
