"""Gathers one student's entries into a Submission, within limits that hold for archives too."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from grader.files import decode
from grader.intake.entries import (
    MAX_FILES,
    Entry,
    Refused,
    clean_name,
    file_entry,
    folder_entries,
    is_clutter,
    zip_entries,
)
from grader.intake.submission import CODE, DATA, DOCUMENTS, OTHER_LAB, REPORTS, Submission, suffix

MEGABYTE = 1 << 20
MAX_FILE_BYTES = {".py": 2 * MEGABYTE, ".md": 20 * MEGABYTE, ".ipynb": 50 * MEGABYTE, ".zip": 200 * MEGABYTE}
MAX_OPTIONAL_FILE_BYTES = MEGABYTE  # a larger document or data file is a log or another lab's data
MAX_REPORT_BYTES = 100 * MEGABYTE
MAX_READ_BYTES = 300 * MEGABYTE
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
OTHER_ARCHIVES = {".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz"}
MAX_ZIP_DEPTH = 3
MAX_PATH_DEPTH = 30


def read_path(path: Path, leave_out: Path | None = None) -> Submission:
    """A folder, a zip or a single file."""
    name = path.resolve().name
    if path.is_dir() or suffix(name) not in CODE:
        return collect(name if path.is_dir() else path.stem, [folder_entries(path, leave_out)])
    return collect(path.stem, [_with_companions(path)])


def _with_companions(file: Path) -> Iterator[Entry]:
    """One code file, the modules beside it that it imports, and the documents beside it."""
    modules = [file]
    for module in modules:
        entry = file_entry(module, clean_name(module.name), None)
        yield entry
        code = decode(entry.read()) if entry.size <= MAX_FILE_BYTES[suffix(entry.path)] else ""
        for name in dict.fromkeys(
            re.findall(r"\w{1,100}", " ".join(re.findall(r"(?:import|from) .*", code)))
        ):
            sibling = file.with_name(f"{name}.py")
            if sibling not in modules and sibling.is_file():
                modules.append(sibling)
            elif len(modules) == 1 and (file.with_name(name) / "__init__.py").is_file():
                yield from (e.at(f"{name}/{e.path}") for e in folder_entries(file.with_name(name)))
    for sibling in sorted(file.parent.iterdir()):
        if suffix(sibling.name) in DOCUMENTS | REPORTS and not is_clutter(sibling.name):
            yield file_entry(sibling, clean_name(sibling.name), file.parent.resolve())


def collect(submission_id: str, uploads: Iterable[Iterable[Entry]]) -> Submission:
    """Uploads come oldest first, and a newer file replaces an older one of the same path."""
    collector = _Collector(Submission(submission_id))
    try:
        for entries in uploads:
            collector.add_upload(entries)
    except Refused as reason:
        return Submission(submission_id, refusal=str(reason))
    except OSError as error:
        refusal = f"a file could not be read ({error.strerror})"
        return Submission(submission_id, refusal=refusal, can_retry=True)
    if collector.damaged:
        return Submission(submission_id, refusal=collector.damaged)
    files = collector.submission.files
    closed = [path for path in files if suffix(path) in OTHER_ARCHIVES or path.lower().endswith(".py.txt")]
    if closed and not any(suffix(path) in CODE for path in files):
        return Submission(
            submission_id,
            refusal=f"the code seems to be in {closed[0]}, and only .py, .ipynb and .zip are opened",
        )
    return collector.submission


class _Collector:
    def __init__(self, submission: Submission) -> None:
        self.submission = submission
        self.count = self.bytes_read = self.uploads = 0
        self.damaged = ""  # a zip that could not be opened, unless code came with it or after it

    def add_upload(self, entries: Iterable[Entry]) -> None:
        upload: dict[str, bytes] = {}
        self._add(entries, upload, zip_depth=0)
        files = self.submission.files
        # `lab6.py` sent alone replaces the `lab6/lab6.py` of an earlier zip, and `lab6 (1).py` does too.
        older: dict[str, list[str]] = {}
        for path in files:
            older.setdefault(_plain_name(path), []).append(path)
        for path, data in upload.items():
            namesakes = older.get(_plain_name(path), [])
            is_loose = "/" not in path and path not in files
            if is_loose and len(namesakes) == 1 and namesakes[0] not in upload:
                path = older.pop(_plain_name(path))[0]
            files[path], self.submission.upload_of[path] = data, self.uploads
        self.uploads += 1
        if any(suffix(path) in CODE for path in upload):
            self.damaged = ""

    def _add(self, entries: Iterable[Entry], upload: dict[str, bytes], zip_depth: int) -> None:
        archives = []
        for entry in entries:
            self.count += 1
            parts = entry.path.split("/")
            if self.count > MAX_FILES:
                raise Refused(f"it has more than {MAX_FILES:,} files")
            if _escapes(entry.path):
                raise Refused(f"the path {entry.path[:100]} leads out of its folder")
            if len(parts) > MAX_PATH_DEPTH:
                raise Refused(f"it has folders nested more than {MAX_PATH_DEPTH} deep")
            path, kind = PurePosixPath(entry.path).as_posix(), suffix(entry.path)
            if kind == ".py":
                path = path[: -len(kind)] + kind  # Python imports no LAB6.PY
            if entry.is_link:
                self.submission.notes.append(f"{path} is a link or special file, and was not read.")
            elif kind == ".zip" and not OTHER_LAB.search(path):
                archives.append(entry)
            elif kind in CODE or (kind in DOCUMENTS | DATA and entry.size <= _size_limit(path)):
                self._keep(upload, path, self._read(entry))
            elif kind in REPORTS and entry.size <= MAX_REPORT_BYTES:
                upload[path] = self._read(entry)
            else:
                upload[path] = b""
        for entry in archives:
            self._unpack(entry, upload, zip_depth + 1)

    def _keep(self, upload: dict[str, bytes], path: str, data: bytes) -> None:
        if upload.setdefault(path, data) != data:  # the same name twice: keep both, so that a tie shows
            upload[f"duplicate{self.count}/{path}"] = data

    def _read(self, entry: Entry) -> bytes:
        limit = _size_limit(entry.path)
        if entry.size > limit:
            raise Refused(f"{entry.path[:100]} is larger than {limit // MEGABYTE} MB")
        self.bytes_read += entry.size
        if self.bytes_read > MAX_READ_BYTES:
            raise Refused(f"its code, documents and data come to more than {MAX_READ_BYTES // MEGABYTE} MB")
        return entry.read()

    def _unpack(self, entry: Entry, upload: dict[str, bytes], zip_depth: int) -> None:
        if zip_depth > MAX_ZIP_DEPTH:
            raise Refused(f"it has zips nested more than {MAX_ZIP_DEPTH} deep")
        data = self._read(entry)
        # Counted before zipfile makes an object of each. A stored zip inside adds its own, as it should.
        if data.count(b"PK\x01\x02") > 5 * MAX_FILES:
            raise Refused(f"it has more than {MAX_FILES:,} files")
        try:
            archive = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            self.damaged = f"{entry.path[:100]} is not a readable zip file"
            self.submission.notes.append(f"{self.damaged}.")
            return
        members = list(zip_entries(archive))
        if sum(member.size for member in members) > MAX_UNPACKED_BYTES:
            raise Refused(f"{entry.path[:100]} unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE} MB")
        folder = entry.path.rpartition("/")[0]
        placed = [m if _escapes(m.path) or not folder else m.at(f"{folder}/{m.path}") for m in members]
        self._add(placed, upload, zip_depth)


def _size_limit(path: str) -> int:
    if suffix(path) in REPORTS:
        return MAX_REPORT_BYTES
    return MAX_FILE_BYTES.get(suffix(path), MAX_OPTIONAL_FILE_BYTES)


def _escapes(path: str) -> bool:
    return ".." in path.split("/") or bool(re.match(r"/|[A-Za-z]:", path))


def _plain_name(path: str) -> str:
    return re.sub(r"\s*\(\d+\)(?=\.\w+$)", "", path.rpartition("/")[2].lower())
