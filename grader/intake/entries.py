"""Folders and zip files, listed the same way and read only on demand."""

import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

IGNORED_FOLDERS = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv", "grader-report"}
IGNORED_FILES = {"thumbs.db", "desktop.ini", ".ds_store"}
UTF8_NAME_FLAG = 0x800
MAX_FILES = 20_000


class Refused(Exception):
    """One student's files cannot be taken in. The message says why."""

    def __init__(self, reason: str, remedy: str = "Hand in the lab's files alone, in a plain zip.") -> None:
        super().__init__(reason)
        self.remedy = remedy


class Entry(NamedTuple):
    path: str  # with forward slashes; a folder ends in one
    size: int
    read: Callable[[], bytes]
    is_link: bool = False  # a link that leads out of the submission, or a special file
    is_hidden: bool = False  # a dot file or a folder: code may need it, but it is no part of the work

    def at(self, path: str) -> "Entry":
        return self._replace(path=path)


def is_clutter(path: str) -> bool:
    parts = path.split("/")
    hidden = any(part.startswith(".") and part not in (".", "..") for part in parts)
    return hidden or bool(IGNORED_FOLDERS.intersection(parts)) or parts[-1].lower() in IGNORED_FILES


def _is_dot_file(path: str) -> bool:
    """Such as `.env`, outside the clutter. macOS keeps a file's attributes in `._name`."""
    folder, _, name = path.rpartition("/")
    is_systems = name.startswith("._") or name.lower() in IGNORED_FILES
    return name.startswith(".") and name.strip(".") != "" and not is_systems and not is_clutter(folder)


def clean_name(name: str) -> str:
    """macOS decomposes accents, and Linux allows names that are not text."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def folder_entries(root: Path, leave_out: Path | None = None) -> Iterator[Entry]:
    """The files under a folder, or the one file that `root` is. No link is followed out of it."""
    if not root.is_dir():
        yield file_entry(root, clean_name(root.name), None)
        return
    root = root.resolve()
    pending = [root]
    while pending:
        folder = pending.pop()
        with os.scandir(folder) as listing:
            children = sorted(listing, key=lambda child: child.name)
        if folder != root and any(child.name in ("pyvenv.cfg", "conda-meta") for child in children):
            continue
        if folder != root and all(is_clutter(child.name) for child in children):
            yield Entry(clean_name(folder.relative_to(root).as_posix()) + "/", 0, bytes, is_hidden=True)
        for child in children:
            path = Path(child.path)
            is_dot_file = _is_dot_file(child.name) and child.is_file(follow_symlinks=False)
            if (is_clutter(child.name) and not is_dot_file) or path == leave_out:
                continue
            if child.is_dir(follow_symlinks=False):
                pending.append(path)
            else:
                entry = file_entry(path, clean_name(path.relative_to(root).as_posix()), root)
                yield entry._replace(is_hidden=is_dot_file)


def file_entry(file: Path, name: str, within: Path | None) -> Entry:
    escapes = within and file.is_symlink() and not Path(os.path.realpath(file)).is_relative_to(within)
    if escapes or not file.is_file():
        return Entry(name, 0, bytes, is_link=True)
    return Entry(name, file.stat().st_size, file.read_bytes)


def zip_entries(archive: zipfile.ZipFile, with_hidden: bool = False) -> Iterator[Entry]:
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & UTF8_NAME_FLAG:
            with suppress(UnicodeError):  # an LMS writes UTF-8 without saying so
                name = name.encode("cp437").decode()
        is_link = stat.S_ISLNK(member.external_attr >> 16)
        entry = member_entry(name, member.file_size, partial(_read_member, archive, member), is_link)
        if entry and (with_hidden or not entry.is_hidden):
            yield entry


def member_entry(name: str, size: int, read: Callable[[], bytes], is_link: bool) -> Entry | None:
    """For a member of an archive. None if it is clutter."""
    name = re.sub(r"^(\./)+", "", clean_name(name).replace("\\", "/"))
    is_hidden = (name.endswith("/") and not is_clutter(name)) or _is_dot_file(name)
    is_work = name and not name.endswith("/") and not is_clutter(name)
    return Entry(name, size, read, is_link, is_hidden) if is_work or is_hidden else None


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # zipfile bounds what deflate expands to, but not bzip2 or LZMA.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refused(f"{member.filename} is compressed by a method other than deflate")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError) as error:
        raise Refused(f"{member.filename} is damaged or has a password") from error
