"""Students' files, each kept once under the hash of its content."""

import hashlib
import io
import struct
import zipfile
from collections.abc import Collection, Iterable
from itertools import pairwise
from pathlib import Path

from grader.files import write_atomically

LARGE_BYTES = 64 << 10
ZIP_START = b"PK\x03\x04"
DIRECTORY_ENTRY = b"PK\x01\x02"
MAX_MEMBERS_TO_SPLIT = 2000
# The header before a member's data ends with the lengths of the name and the extra field that follow it.
MEMBER_HEADER = struct.Struct("<26xHH")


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
    if not data.startswith(ZIP_START) or data.count(DIRECTORY_ENTRY) > MAX_MEMBERS_TO_SPLIT:
        return []
    cuts = set()
    try:
        for member in zipfile.ZipFile(io.BytesIO(data)).infolist():
            if member.compress_size >= LARGE_BYTES:
                lengths = MEMBER_HEADER.unpack_from(data, member.header_offset)
                start = member.header_offset + MEMBER_HEADER.size + sum(lengths)
                cuts |= {start, start + member.compress_size}
    except (zipfile.BadZipFile, struct.error, ValueError, OverflowError, NotImplementedError):
        return []
    return sorted(cut for cut in cuts if 0 < cut < len(data))
