"""Lists zip and tar archives, under the same limits."""

import io
import lzma
import re
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO

from grader.intake.entries import Entry, Refused, clean_name
from grader.intake.kinds import is_clutter, is_dot_file, suffix
from grader.intake.limits import MAX_FILES, MAX_MEMBERS, MAX_UNPACKED_BYTES, MEGABYTE

ZIP_ERRORS = (zipfile.BadZipFile, ValueError, NotImplementedError)
ZIP_MEMBER_SIGNATURE = b"PK\x01\x02"
ZIP_UTF8_FLAG = 0x800

TAR_ERRORS = (tarfile.TarError, EOFError, zlib.error, lzma.LZMAError, ValueError, RecursionError)
TAR_LONG_HEADERS = (b"L", b"K", b"x", b"X", b"g")  # GNU's long names, and pax records
MAX_TAR_HEADER_BYTES = 64 << 10
MAX_TAR_BYTES_IN_MEMORY = 20 * MEGABYTE


def members_of(path: str, data: bytes, stack: ExitStack) -> list[Entry] | None:
    """A student's archive, or None if it is damaged. The entries can be read until `stack` closes."""
    if suffix(path) == ".zip":
        return _zip_members(path, data)
    unpacked = stack.enter_context(SpooledTemporaryFile(MAX_TAR_BYTES_IN_MEMORY))  # noqa: SIM115
    try:
        return list(_tar_members(path, data, unpacked))
    except TAR_ERRORS:
        return None
    except OSError as error:
        if error.errno:  # the temporary folder's fault; gzip and bzip2 give no number
            raise
        return None


def zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    """Without limits, since it may be the download of a whole class."""
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & ZIP_UTF8_FLAG:
            with suppress(UnicodeError):  # an LMS writes UTF-8 without saying so
                name = name.encode("cp437").decode()
        is_link = stat.S_ISLNK(member.external_attr >> 16)
        if entry := _entry(name, member.file_size, partial(_read_from_zip, archive, member), is_link):
            yield entry


def _entry(name: str, size: int, read: Callable[[], bytes], is_link: bool) -> Entry | None:
    """None for clutter."""
    name = re.sub(r"^(\./)+", "", clean_name(name).replace("\\", "/"))
    if is_dot_file(name):
        return Entry(name, size, read, is_link, is_hidden=True)
    if not name or is_clutter(name):
        return None
    return Entry(name, size, read, is_link, is_hidden=name.endswith("/"))


def _check_count(members: int) -> None:
    if members > MAX_MEMBERS:
        raise Refused(f"it has more than {MAX_FILES:,} files")


def _check_size(path: str, unpacked_bytes: int) -> None:
    if unpacked_bytes > MAX_UNPACKED_BYTES:
        raise Refused(f"{path[:100]} unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB")


def _zip_members(path: str, data: bytes) -> list[Entry] | None:
    # Counted before zipfile makes an object of each. A stored zip inside adds its own, as it should.
    _check_count(data.count(ZIP_MEMBER_SIGNATURE))
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except ZIP_ERRORS:
        return None
    members = list(zip_entries(archive))
    _check_size(path, sum(member.size for member in members if not member.is_hidden))
    return members


def _read_from_zip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # zipfile bounds what deflate expands to, but not bzip2 or LZMA.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refused(f"{member.filename} is compressed by a method other than deflate")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError) as error:
        raise Refused(f"{member.filename} is damaged or has a password") from error


class _BoundedMember(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        """tarfile's hook for subclasses. By itself, it reads a header of any size into memory."""
        if self.size < 0 or (self.type in TAR_LONG_HEADERS and self.size > MAX_TAR_HEADER_BYTES):
            raise ValueError("the header is too large")
        return super()._proc_member(archive)  # type: ignore[misc, no-any-return]


def _tar_members(path: str, data: bytes, unpacked: IO[bytes]) -> Iterator[Entry]:
    """A compressed tar can only be read forwards, so its files are copied out in one pass."""
    total = 0
    with tarfile.open(fileobj=io.BytesIO(data), tarinfo=_BoundedMember, encoding="utf-8") as archive:
        for count, member in enumerate(archive, 1):
            total += abs(member.size)
            _check_count(count)
            _check_size(path, max(total, member.offset_data))
            member.pax_headers = {}  # to save memory, since the archive keeps every member
            name = member.name + "/" if member.isdir() else member.name
            read = partial(_read_part, unpacked, unpacked.tell(), member.size)
            entry = _entry(name, member.size, read, is_link=not (member.isfile() or member.isdir()))
            if not entry:
                continue
            if member.isfile() and (content := archive.extractfile(member)):
                shutil.copyfileobj(content, unpacked)
            yield entry
        # tarfile takes a damaged header for the end. A true end is followed by zeros alone.
        if archive.fileobj and archive.fileobj.read(MEGABYTE).strip(b"\0"):
            raise ValueError("there is more after the last member")


def _read_part(file: IO[bytes], start: int, size: int) -> bytes:
    file.seek(start)
    return file.read(size)
