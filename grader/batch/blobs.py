"""Students' files, each kept once under the hash of its content."""

import hashlib
import io
import zipfile
from collections.abc import Collection, Iterable
from itertools import pairwise
from pathlib import Path

from grader.files import write_atomically

LARGE_BYTES = 64 << 10
ZIP_START = b"PK\x03\x04"
MAX_MEMBERS_TO_SPLIT = 2000


class Blobs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, data: bytes) -> list[str]:
        """Returns the names of its parts, which `get` takes."""
        names = []
        for start, end in pairwise([0, *_cuts(data), len(data)]):
            part = data[start:end]
            names.append(hashlib.sha256(part).hexdigest())
            file = self.folder / names[-1]
            if not file.exists() or file.stat().st_size != len(part):
                write_atomically(file, part)
        return names

    def get(self, names: Iterable[str]) -> bytes:
        return b"".join((self.folder / name).read_bytes() for name in names)

    def remove_all_but(self, wanted: Collection[str]) -> None:
        for file in self.folder.glob("*"):
            if file.name not in wanted:
                file.unlink()


def _cuts(data: bytes) -> list[int]:
    """Round each large member of a zip, so that a PDF that comes again in a new zip is not kept again."""
    if not data.startswith(ZIP_START) or data.count(b"PK\x01\x02") > MAX_MEMBERS_TO_SPLIT:
        return []
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return []
    cuts = set()
    for member in members:
        if member.compress_size >= LARGE_BYTES:
            # A member's header is 30 bytes, the last four of which give the lengths of two more fields.
            end = member.header_offset + 30
            lengths = (int.from_bytes(data[at : at + 2], "little") for at in (end - 4, end - 2))
            start = end + sum(lengths)
            cuts |= {start, start + member.compress_size}
    return sorted(cut for cut in cuts if 0 < cut < len(data))
