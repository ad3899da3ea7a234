"""Opens a student's zip and tar archives, under the same limits."""

import io
import lzma
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO

from grader.intake.entries import MAX_FILES, Entry, Refused, member_entry, zip_entries
from grader.intake.kinds import MEGABYTE, suffix

MAX_ARCHIVE_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
MAX_ARCHIVE_DEPTH = 3
MAX_MEMBERS = 5 * MAX_FILES  # clutter included
MAX_TAR_HEADER_BYTES = 64 << 10
MAX_TAR_BYTES_IN_MEMORY = 20 * MEGABYTE
LONG_HEADERS = (b"L", b"K", b"x", b"X", b"g")  # GNU's long names, and pax records


def members_of(path: str, data: bytes, stack: ExitStack) -> list[Entry] | None:
    """None if the archive is damaged. The entries can be read until `stack` closes."""
    if suffix(path) == ".zip":
        return _zip_members(path, data)
    unpacked = stack.enter_context(SpooledTemporaryFile(MAX_TAR_BYTES_IN_MEMORY))  # noqa: SIM115
    try:
        return list(_tar_members(path, data, unpacked))
    except (tarfile.TarError, EOFError, zlib.error, lzma.LZMAError, ValueError, RecursionError):
        return None
    except OSError as error:
        if error.errno:  # the temporary folder's fault; gzip and bzip2 give no number
            raise
        return None


def _zip_members(path: str, data: bytes) -> list[Entry] | None:
    # Counted before zipfile makes an object of each. A stored zip inside adds its own, as it should.
    _check_limits(path, data.count(b"PK\x01\x02"), 0)
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return None
    members = list(zip_entries(archive, with_hidden=True))
    _check_limits(path, 0, sum(member.size for member in members if not member.is_hidden))
    return members


def _check_limits(path: str, count: int, unpacked_bytes: int) -> None:
    if count > MAX_MEMBERS:
        raise Refused(f"it has more than {MAX_FILES:,} files")
    if unpacked_bytes > MAX_UNPACKED_BYTES:
        raise Refused(f"{path[:100]} unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB")


class _BoundedMember(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        """tarfile's hook for subclasses. By itself, it reads a header of any size into memory."""
        if self.size < 0 or (self.type in LONG_HEADERS and self.size > MAX_TAR_HEADER_BYTES):
            raise ValueError("the header is too large")
        return super()._proc_member(archive)  # type: ignore[misc, no-any-return]


def _tar_members(path: str, data: bytes, unpacked: IO[bytes]) -> Iterator[Entry]:
    """A compressed tar can only be read forwards, so its files are copied out in one pass."""
    total = 0
    with tarfile.open(fileobj=io.BytesIO(data), tarinfo=_BoundedMember, encoding="utf-8") as archive:
        for count, member in enumerate(archive, 1):
            total += abs(member.size)
            _check_limits(path, count, max(total, member.offset_data))
            member.pax_headers = {}  # the archive keeps every member
            name = member.name + "/" if member.isdir() else member.name
            read = partial(_read_part, unpacked, unpacked.tell(), member.size)
            entry = member_entry(name, member.size, read, is_link=not (member.isfile() or member.isdir()))
            if entry and member.isfile() and (content := archive.extractfile(member)):
                shutil.copyfileobj(content, unpacked)
            if entry:
                yield entry
        # tarfile takes a damaged header for the end. A true end is followed by zeros alone.
        if archive.fileobj and archive.fileobj.read(MEGABYTE).strip(b"\0"):
            raise ValueError("there is more after the last member")


def _read_part(file: IO[bytes], start: int, size: int) -> bytes:
    file.seek(start)
    return file.read(size)
