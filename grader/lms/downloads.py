"""Tells a Brightspace, Canvas or Moodle download from a folder of submissions, and sorts it by student."""

import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from grader.errors import GraderError
from grader.intake.collect import collect
from grader.intake.entries import Entry, clean_name, file_entry, folder_entries, is_clutter, zip_entries
from grader.intake.submission import CODE, Submission, suffix
from grader.lms.times import YEAR, parse_time

Kind = Literal["Brightspace", "Canvas", "Moodle", "folder"]
PATTERNS: dict[Kind, re.Pattern[str]] = {
    "Brightspace": re.compile(r"(?P<user>\d+)-\d+ - (?P<rest>.+ - .+)", re.DOTALL),
    "Moodle": re.compile(
        r"(?P<name>.*?)_(?P<user>\d+)_assignsubmission_(?P<plugin>[a-z]+)_?(?P<file>.*)", re.DOTALL
    ),
    "Canvas": re.compile(
        r"(?P<name>.*?(?:_\d\d?(?=(?:_LATE)?_\d{3,}_\d{3,}_))?)(?P<late>_(?:LATE|late))?_(?P<user>\d+)_(?:(?P<attachment>\d+)_(?P<file>.+)|(?:text|link)\.html)",
        re.DOTALL,
    ),
}
MAX_ID_BYTES = 200


class Item(NamedTuple):
    """A file or folder at the top of the download."""

    name: str
    is_folder: bool
    entries: Callable[[], Iterable[Entry]]  # a folder's contents, or the file itself

    def renamed(self, file: str) -> Iterable[Entry]:
        return self.entries() if self.is_folder else [entry.at(file or self.name) for entry in self.entries()]


class Upload(NamedTuple):
    order: float  # later is larger; negative where the date could not be read
    item: Item
    file: str = ""  # the name that a flat file had before the LMS added its prefix


@dataclass
class Sender:
    """What a download says of the student, or the group, behind a submission."""

    id: str
    name: str
    user: str = ""  # the LMS's number for the student
    time: datetime | None = None  # of the last upload
    marked_late: bool = False
    feedback_path: str = ""


@dataclass
class HandIn(Sender):
    """All that they uploaded."""

    uploads: list[Upload] = field(default_factory=list)
    refusal: str = ""

    def read(self) -> Submission:
        if self.refusal:
            return Submission(self.id, refusal=self.refusal)
        batches: dict[float, list[Upload]] = {}
        for upload in sorted(self.uploads, key=lambda upload: upload.order):
            batches.setdefault(upload.order, []).append(upload)
        uploads = (
            (entry for upload in batch for entry in upload.item.renamed(upload.file))
            for batch in batches.values()
        )
        return collect(self.id, uploads)


class Download(NamedTuple):
    kind: Kind
    hand_ins: list[HandIn]
    strays: list[str]  # files that belong to nobody


def open_download(source: Path, out: Path, stack: ExitStack) -> Download:
    items = _folder_items(source, out) if source.is_dir() else _zip_items(source, stack)
    candidates = [item for item in items if item.is_folder or suffix(item.name) == ".zip"]
    if len(candidates) == 1 and source.is_dir() and _kind(items) == "folder":
        # The download may be inside, unpacked or not, perhaps with the roster beside it.
        inner = source / candidates[0].name
        is_zip = zipfile.is_zipfile(inner)
        within = _folder_items(inner, out) if inner.is_dir() else _zip_items(inner, stack) if is_zip else []
        items = within if _kind(within) != "folder" else items
    kind = _kind(items)
    hand_ins: dict[str, HandIn] = {}
    strays = []
    for item in items:
        if kind == "folder":
            is_placed = _add_plain(hand_ins, item)
        else:
            match = _match(kind, item)
            is_placed = bool(match and READERS[kind](hand_ins, item, match))
        if not is_placed and not (kind == "Brightspace" and item.name == "index.html"):
            strays.append(item.name)
    if not hand_ins:
        raise GraderError(
            f"{source} holds no submissions. It should be an LMS download, or have a folder for each student."
        )
    for hand_in in hand_ins.values():
        if kind == "Canvas":
            _restore_canvas_names(hand_in)
        elif (
            kind == "Brightspace"
            and len({u.order for u in hand_in.uploads}) > 1
            and min(u.order for u in hand_in.uploads) < 0
        ):
            hand_in.refusal = "there are several uploads, and their dates do not show which is the latest"
    return Download(kind, sorted(hand_ins.values(), key=lambda hand_in: hand_in.id.casefold()), strays)


def _folder_items(folder: Path, out: Path) -> list[Item]:
    items = []
    for path in sorted(folder.iterdir()):
        name = clean_name(path.name)
        if is_clutter(name) or Path(os.path.realpath(path)) == out:
            continue
        if path.is_dir():
            items.append(Item(name, True, partial(folder_entries, path, out)))
        else:
            items.append(Item(name, False, partial(list, [file_entry(path, name, folder.resolve())])))
    return items


def _zip_items(file: Path, stack: ExitStack) -> list[Item]:
    try:
        entries = list(zip_entries(stack.enter_context(zipfile.ZipFile(file))))
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise GraderError(
            f"{file} is neither a folder nor a readable zip file. Was it downloaded whole?"
        ) from error
    items = list(_grouped(entries))
    while (
        len(items) == 1 and items[0].is_folder and _kind(items) == "folder"
    ):  # the enclosing folder was zipped
        within = list(_grouped(items[0].entries()))
        has_code = any(suffix(item.name) in CODE and not item.is_folder for item in within)
        if _kind(within) == "folder" and has_code and sum(item.is_folder for item in within) < 2:
            break  # one student's own folder
        items = within
    return items


def _grouped(entries: Iterable[Entry]) -> Iterator[Item]:
    folders: dict[str, list[Entry]] = {}
    for entry in entries:
        top, slash, rest = entry.path.partition("/")
        if slash and top not in ("", ".."):
            folders.setdefault(top, []).append(entry.at(rest))
        else:
            yield Item(entry.path, False, partial(list, [entry]))
    for name, contents in folders.items():
        yield Item(name, True, partial(list, contents))


def _match(kind: Kind, item: Item) -> re.Match[str] | None:
    return None if kind == "Canvas" and item.is_folder else PATTERNS[kind].fullmatch(item.name)


def _kind(items: list[Item]) -> Kind:
    counts = {kind: sum(bool(_match(kind, item)) for item in items) for kind in PATTERNS}
    best = max(counts, key=counts.__getitem__)
    # A Canvas name is plain enough for a stray file to have by chance.
    return (
        best
        if counts[best] > (sum(item.is_folder for item in items) if best == "Canvas" else 0)
        else "folder"
    )


def _hand_in(hand_ins: dict[str, HandIn], user: str, name: str) -> HandIn:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall(r"[a-z0-9]+", letters))[:60] or "student"
    return hand_ins.setdefault(user, HandIn(f"{slug}-{user}", name, user))


def _add_plain(hand_ins: dict[str, HandIn], item: Item) -> bool:
    if not item.is_folder and (suffix(item.name) not in CODE | {".zip"} or "/" in item.name):
        return False
    name = item.name if item.is_folder else item.name.rpartition(".")[0]
    unique = base = name.encode()[:MAX_ID_BYTES].decode(errors="ignore")
    number = 1
    while unique.casefold() in hand_ins:  # many file systems do not tell Name from name
        number += 1
        unique = f"{base}~{number}"
    hand_ins[unique.casefold()] = HandIn(unique, name, uploads=[Upload(0, item)])
    return True


def _add_brightspace(hand_ins: dict[str, HandIn], item: Item, match: re.Match[str]) -> bool:
    # Names and file names can hold the separator too, so the date is found by what it looks like.
    parts = match["rest"].split(" - ")
    dated = [index for index in range(1, len(parts)) if YEAR.search(parts[index])]
    if not dated:
        return False
    at = next((index for index in dated if parse_time(parts[index])), dated[0])
    hand_in = _hand_in(hand_ins, match["user"], parts[0])
    time = parse_time(parts[at])
    known = hand_in.uploads
    order = (time - datetime.min).total_seconds() if time else -1 - zlib.crc32(parts[at].encode())
    if not known or order > max(upload.order for upload in known):
        hand_in.time, hand_in.name = time, " - ".join(parts[:at])
        hand_in.feedback_path = (
            item.name[: match.start("rest")] + " - ".join(parts[: at + 1]) + "/feedback.html"
        )
    known.append(Upload(order, item, " - ".join(parts[at + 1 :])))
    return True


def _add_canvas(hand_ins: dict[str, HandIn], item: Item, match: re.Match[str]) -> bool:
    hand_in = _hand_in(hand_ins, match["user"], match["name"])
    hand_in.marked_late |= bool(match["late"])
    hand_in.uploads.append(Upload(int(match["attachment"] or 0), item, match["file"] or "text.html"))
    if match["attachment"]:
        hand_in.feedback_path = item.name[: match.start("file")] + "feedback.html"
    return True


def _restore_canvas_names(hand_in: HandIn) -> None:
    """Canvas turns a second lab6.py into lab6-1.py. But part-1.py beside part-2.py is as it was named."""
    bare = {u.file: re.sub(r"^([^.]+)-\d+(?=\.(py|ipynb)$)", r"\1", u.file) for u in hand_in.uploads}
    latest = {}
    for upload in sorted(hand_in.uploads, key=lambda upload: upload.order):
        name = bare[upload.file]
        is_repeat = name in bare or list(bare.values()).count(name) == 1 or name.lower().startswith("lab6.")
        latest[name if is_repeat else upload.file] = upload.item
    hand_in.uploads = [Upload(0, item, name) for name, item in latest.items()]


def _add_moodle(hand_ins: dict[str, HandIn], item: Item, match: re.Match[str]) -> bool:
    hand_in = _hand_in(hand_ins, match["user"], match["name"])
    hand_in.uploads.append(Upload(0, item, match["file"]))
    prefix = item.name[: match.start("plugin")] + "file"
    if match["plugin"] == "file" or not hand_in.feedback_path:
        hand_in.feedback_path = f"{item.name}/feedback.html" if item.is_folder else f"{prefix}_feedback.html"
    return True


READERS = {"Brightspace": _add_brightspace, "Canvas": _add_canvas, "Moodle": _add_moodle}
