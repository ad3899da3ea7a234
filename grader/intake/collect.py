"""Gathers one student's entries into a Submission, within limits that hold for archives too."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path, PurePosixPath

from grader.files import decode
from grader.intake.archives import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_DEPTH, members_of
from grader.intake.entries import (
    MAX_FILES,
    Entry,
    Refused,
    clean_name,
    file_entry,
    folder_entries,
    is_clutter,
)
from grader.intake.kinds import (
    CODE,
    DATA,
    DOCUMENTS,
    MEGABYTE,
    OTHER_ARCHIVES,
    OTHER_LAB,
    REPORTS,
    for_the_code,
    is_archive,
    is_in_digest,
    named_in,
    smallest_first,
    suffix,
)
from grader.intake.submission import Submission

MAX_FILE_BYTES = {".py": 2 * MEGABYTE, ".ipynb": 50 * MEGABYTE}
MAX_READ_BYTES = 300 * MEGABYTE  # in all, of code, archives, and the documents and data always read
MAX_LONG_TEXT_BYTES = 20 * MEGABYTE  # in all, of the other documents and JSON files
MAX_REPORT_BYTES = 100 * MEGABYTE
MAX_ALL_REPORTS_BYTES = 300 * MEGABYTE
MAX_PATH_DEPTH = 30

# An Entry stands for a file that is read last, if there is room for it.
Files = dict[str, bytes | Entry]


def read_path(path: Path, leave_out: Path | None = None) -> Submission:
    """A folder, an archive or a single file."""
    name = path.resolve().name
    if path.is_dir() or suffix(name) not in CODE:
        return collect(name if path.is_dir() else path.stem, [folder_entries(path, leave_out)])
    return collect(path.stem, [_with_companions(path)])


def _with_companions(file: Path) -> Iterator[Entry]:
    """One code file, the documents beside it, and what it imports or names. Its folder may hold anything."""
    modules, code, imported = [file], "", set()
    for module in modules:
        entry = file_entry(module, clean_name(module.name), None)
        yield entry
        text = decode(entry.read()) if entry.size <= MAX_FILE_BYTES[suffix(entry.path)] else ""
        names = set(re.findall(r"\w{1,100}", " ".join(re.findall(r"(?:import|from) .*", text))))
        siblings = [file.with_name(f"{name}.py") for name in sorted(names)]
        modules += [sibling for sibling in siblings if sibling not in modules and sibling.is_file()]
        code += text
        imported |= names
    siblings = sorted(file.parent.iterdir())
    named = named_in(code, [sibling.name for sibling in siblings])
    in_quotes = set(re.findall(r"""["'](?:\./)?([\w -]+)[/\\"']""", code.casefold()))
    for sibling in siblings:
        name, kind = clean_name(sibling.name), suffix(sibling.name)
        if sibling.is_dir():
            is_package = name in imported and (sibling / "__init__.py").is_file()
            if is_package or (name.casefold() in in_quotes and not is_clutter(name)):
                inside = (e for e in folder_entries(sibling) if is_package or suffix(e.path) not in CODE)
                yield Entry(f"{name}/", 0, bytes, is_hidden=True)
                yield from (entry.at(f"{name}/{entry.path}") for entry in inside)
        elif kind not in CODE and not is_archive(name):
            is_document = kind in DOCUMENTS | REPORTS and not is_clutter(name)
            if is_document or sibling.name in named:
                yield file_entry(sibling, name, file.parent.resolve())._replace(is_hidden=is_clutter(name))


def collect(submission_id: str, uploads: Iterable[Iterable[Entry]]) -> Submission:
    """Uploads come oldest first, and a newer file replaces an older one of the same path."""
    try:
        with ExitStack() as stack:
            collector = _Collector(Submission(submission_id), stack)
            for entries in uploads:
                collector.add_upload(entries)
            return collector.finish()
    except Refused as reason:
        return Submission(submission_id, refusal=str(reason), remedy=reason.remedy)
    except OSError as error:
        return Submission(
            submission_id,
            refusal=f"a file could not be read ({error.strerror})",
            remedy=f"Make {error.filename or 'it'} readable, and grade again.",
            can_retry=True,
        )


def last_change(uploads: list[Iterable[Entry]]) -> int:
    """The index of the last upload that is not just earlier files again, however they are packed."""
    last = 0
    try:
        with ExitStack() as stack:
            collector = _Collector(Submission(""), stack)
            for index, entries in enumerate(uploads):
                before, skipped = collector.contents(), dict(collector.submission.skipped)
                collector.add_upload(entries)
                if collector.submission.skipped != skipped or _has_news(before, collector.contents()):
                    last = index
    except (Refused, OSError):
        return len(uploads) - 1
    return last


def _has_news(before: Files, after: Files) -> bool:
    by_name: dict[str, list[bytes | Entry]] = {}
    for path, content in before.items():
        by_name.setdefault(_plain_name(path), []).append(content)
    for path, content in after.items():
        earlier = [before[path]] if path in before else by_name.get(_plain_name(path), [])
        if not any(_is_same(content, other) for other in earlier):
            return True
    return False


def _is_same(first: bytes | Entry, second: bytes | Entry) -> bool:
    if isinstance(first, bytes) or isinstance(second, bytes) or first is second:
        return first == second
    return first.size == second.size <= MAX_REPORT_BYTES and first.read() == second.read()


def lists_a_report(entries: Iterable[Entry], depth: int = 0) -> bool:
    """By names alone. An archive is opened only if no report lies beside it."""
    archives = []
    with suppress(Refused, OSError), ExitStack() as stack:
        for entry in entries:
            if entry.is_hidden or entry.is_link or OTHER_LAB.search(entry.path):
                continue
            if suffix(entry.path) in REPORTS:
                return True
            if is_archive(entry.path) and entry.size <= MAX_ARCHIVE_BYTES and depth < MAX_ARCHIVE_DEPTH:
                archives.append(entry)
        if sum(entry.size for entry in archives) <= MAX_READ_BYTES:
            return any(lists_a_report(members_of(e.path, e.read(), stack) or [], depth + 1) for e in archives)
    return False


class _Collector:
    def __init__(self, submission: Submission, stack: ExitStack) -> None:
        self.submission, self.stack = submission, stack
        self.files: Files = {}
        self.hidden: dict[str, Entry] = {}
        self.count = self.bytes_read = self.report_bytes = self.uploads = 0
        self.damaged = ""  # a zip that could not be opened, unless code came with it or after it

    def contents(self) -> Files:
        dot_files = {path: entry for path, entry in self.hidden.items() if not path.endswith("/")}
        return {**dot_files, **self.files}

    def add_upload(self, entries: Iterable[Entry]) -> None:
        upload: Files = {}
        self._add(entries, upload, depth=0)
        if not any(suffix(path) in CODE | DOCUMENTS | DATA | REPORTS for path in upload):
            for path in upload.keys() - self.files.keys():
                self.submission.skipped.setdefault(path, "came with no code, document or report")
        # `lab6.py` sent alone replaces the `lab6/lab6.py` of an earlier zip, and `lab6 (1).py` does too.
        older: dict[str, list[str]] = {}
        for path in self.files:
            older.setdefault(_plain_name(path), []).append(path)
        for path, content in upload.items():
            namesakes = older.get(_plain_name(path), [])
            is_loose = "/" not in path and path not in self.files
            if is_loose and len(namesakes) == 1 and namesakes[0] not in upload:
                path = older.pop(_plain_name(path))[0]
            self.files[path], self.submission.upload_of[path] = content, self.uploads
        self.uploads += 1
        if any(suffix(path) in CODE for path in upload):
            self.damaged = ""

    def finish(self) -> Submission:
        if self.damaged:
            raise Refused(self.damaged, "Hand it in again.")
        closed = [path for path in self.files if suffix(path) in OTHER_ARCHIVES or _is_code_as_text(path)]
        if closed and not any(suffix(path) in CODE for path in self.files):
            raise Refused(
                f"the code seems to be in {closed[0]}, and only .py, .ipynb and .zip are opened",
                "So is a tar archive, unless it is damaged. Unpack or rename the file, and grade again.",
            )
        waiting = {path: entry for path, entry in self.files.items() if isinstance(entry, Entry)}
        contents = self._read_what_fits(waiting | self.hidden)
        for path, content in self.files.items():
            self.submission.files[path] = content if isinstance(content, bytes) else contents[path]
        self.submission.hidden = {path: contents[path] for path in self.hidden}
        return self.submission

    def _read_what_fits(self, entries: dict[str, Entry]) -> dict[str, bytes]:
        sizes = {path: entry.size for path, entry in entries.items()}
        reports = {path: size for path, size in sizes.items() if suffix(path) in REPORTS}
        others = {path: size for path, size in sizes.items() if path not in reports}
        texts = {path: size for path, size in others.items() if suffix(path) in DOCUMENTS | {".json"}}
        code = (decode(c) for path, c in self.files.items() if suffix(path) in CODE and isinstance(c, bytes))
        wanted = smallest_first(texts, MAX_LONG_TEXT_BYTES) | for_the_code(others, code)
        contents = dict.fromkeys(entries, b"")
        for path in wanted:
            with suppress(OSError, Refused):  # it may well not be needed
                contents[path] = entries[path].read()
        self.submission.unread = {path for path in entries if sizes[path] and not contents[path]}
        for path in reports:
            if sizes[path] <= MAX_REPORT_BYTES:
                self.submission.unread_hashes[path] = hashlib.sha256(entries[path].read()).digest()
        return contents

    def _add(self, entries: Iterable[Entry], upload: Files, depth: int) -> None:
        archives = []
        for entry in entries:
            if entry.is_hidden:
                self._add_hidden(entry)
                continue
            self._count(entry)
            path, kind = PurePosixPath(entry.path).as_posix(), suffix(entry.path)
            if kind == ".py":
                path = path[: -len(kind)] + kind  # Python imports no LAB6.PY
            if path not in self.files:  # a damaged archive or a link may have been sent again, whole
                self.submission.skipped.pop(path, None)
            if entry.is_link:
                self.submission.notes.append(f"{path} is a link or special file, and was not read.")
                if kind in CODE | REPORTS | {".md"} or is_archive(path):
                    self.submission.skipped[path] = "is a link"
            elif is_archive(path) and not OTHER_LAB.search(path):
                archives.append(entry)
            elif is_in_digest(path, entry.size):
                data = self._read(entry)
                if upload.setdefault(path, data) != data:  # the same name twice: keep both, so a tie shows
                    upload[f"duplicate{self.count}/{path}"] = data
            elif kind in REPORTS and self._has_room_for_report(entry):
                self.report_bytes += entry.size
                upload[path] = entry.read()
            else:
                upload[path] = entry
        for entry in archives:
            self._unpack(entry, upload, depth + 1)

    def _add_hidden(self, entry: Entry) -> None:
        is_within_limits = len(self.hidden) < MAX_FILES and entry.path.count("/") < MAX_PATH_DEPTH
        if is_within_limits and not entry.is_link and not _escapes(entry.path):
            self.hidden[entry.path] = entry

    def _count(self, entry: Entry) -> None:
        self.count += 1
        if self.count > MAX_FILES:
            raise Refused(f"it has more than {MAX_FILES:,} files")
        if _escapes(entry.path):
            raise Refused(f"the path {entry.path[:100]} leads out of its folder")
        if entry.path.count("/") >= MAX_PATH_DEPTH:
            raise Refused(f"it has folders nested more than {MAX_PATH_DEPTH} deep")

    def _has_room_for_report(self, entry: Entry) -> bool:
        return entry.size <= min(MAX_REPORT_BYTES, MAX_ALL_REPORTS_BYTES - self.report_bytes)

    def _read(self, entry: Entry) -> bytes:
        limit = MAX_ARCHIVE_BYTES if is_archive(entry.path) else MAX_FILE_BYTES.get(suffix(entry.path))
        if limit and entry.size > limit:
            raise Refused(f"{entry.path[:100]} is larger than {limit // MEGABYTE} MB")
        self.bytes_read += entry.size
        if self.bytes_read > MAX_READ_BYTES:
            raise Refused(f"its code, documents and data come to more than {MAX_READ_BYTES // MEGABYTE} MB")
        return entry.read()

    def _unpack(self, entry: Entry, upload: Files, depth: int) -> None:
        if depth > MAX_ARCHIVE_DEPTH:
            raise Refused(f"it has zips nested more than {MAX_ARCHIVE_DEPTH} deep")
        members = members_of(entry.path, self._read(entry), self.stack)
        if members is not None:
            folder = entry.path.rpartition("/")[0]
            placed = [m if _escapes(m.path) or not folder else m.at(f"{folder}/{m.path}") for m in members]
            self._add(placed, upload, depth)
        elif suffix(entry.path) == ".zip":
            self.damaged = f"{entry.path[:100]} is not a readable zip file"
            self.submission.notes.append(f"{self.damaged}.")
            self.submission.damaged_zips.append(entry.path)
            self.submission.skipped[entry.path] = "is not a readable zip file"
        else:
            upload[entry.path] = entry  # like an archive of any other kind that stays closed


def _is_code_as_text(path: str) -> bool:
    return path.lower().endswith(".py.txt")


def _escapes(path: str) -> bool:
    return ".." in path.split("/") or bool(re.match(r"/|[A-Za-z]:", path))


def _plain_name(path: str) -> str:
    return re.sub(r"\s*\(\d+\)(?=\.\w+$)", "", path.rpartition("/")[2].lower())
