"""Sorts a Brightspace, Canvas or Moodle download, or a folder of submissions, by student."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError
from grader.files import decode
from grader.intake.collect import collect, last_change
from grader.intake.entries import Entry, Refused
from grader.intake.kinds import ARCHIVE_ENDING, MEGABYTE, suffix
from grader.intake.submission import Submission
from grader.lms.canvas_names import restore_names
from grader.lms.items import Item, kind_of, list_items
from grader.lms.labels import Kind, Label, read_label
from grader.lms.names import in_any_order, share_a_word

__all__ = ["Download", "HandIn", "Kind", "Sender", "Upload", "is_same_sender", "open_download", "unused_id"]

MAX_ID_BYTES = 200
# Canvas gives a feedback file the name of an attachment. Feedback can be of these kinds, best first.
CANVAS_FEEDBACK_KINDS = (".zip", ".html", ".md", ".txt", ".ipynb", ".py")
BLANK_PAGE = re.compile(r"(?:</?(?:!doctype|html|head|meta|body|p|br)\b[^<>]*>|&nbsp;|\s)*+", re.IGNORECASE)


@dataclass
class Sender:
    """What the downloads say of the student, or the group, behind a submission."""

    id: str
    name: str
    user: str = ""  # the LMS's number for the student; in Moodle it may be a group's
    time: datetime | None = None  # of the last upload that changed anything
    marked_late: bool = False  # likewise
    feedback_path: str = ""
    last_change: float = 0  # that upload's `order`
    replaced_time: datetime | None = None  # Moodle: when the files before these were sent


class Upload(NamedTuple):
    label: Label
    item: Item
    order: float  # later is larger, and the same for files that were sent together

    def entries(self) -> Iterable[Entry]:
        if self.item.is_folder:
            return self.item.entries()
        return [entry.at(self.label.file or self.item.name) for entry in self.item.entries()]


@dataclass
class HandIn:
    """All that one sender uploaded."""

    id: str
    kind: Kind
    uploads: list[Upload]
    doubts: dict[str, str] = field(default_factory=dict)  # for `Submission.skipped`

    @property
    def label(self) -> Label:
        """That of the latest upload."""
        return self._rounds()[-1][0].label

    def _rounds(self) -> list[list[Upload]]:
        """The uploads that were sent together, oldest first."""
        uploads = sorted(self.uploads, key=lambda upload: (upload.order, upload.label.attachment))
        return [list(together) for _, together in groupby(uploads, key=lambda upload: upload.order)]

    def entries(self) -> list[Iterable[Entry]]:
        """Of each round."""
        rounds = [chain.from_iterable(map(Upload.entries, together)) for together in self._rounds()]
        return list(restore_names(map(list, rounds))) if self.kind == "Canvas" else list(rounds)

    def read(self) -> Submission:
        rounds = self._rounds()
        if len(rounds) > 1 and rounds[0][0].order < 0:
            refusal = "there are several uploads, and their dates do not show which is the latest"
            return Submission(self.id, refusal=refusal)
        submission = collect(self.id, self.entries())
        submission.skipped |= dict(self._typed()) | self.doubts
        return submission

    def _typed(self) -> Iterator[tuple[str, str]]:
        for upload in self.uploads:
            for entry in upload.entries() if upload.label.typed else []:
                if not entry.is_hidden and not _is_blank_page(entry):
                    yield entry.path, f"is {upload.label.typed}"

    def last_change(self) -> float:
        """The order of the last upload that is more than the same files again."""
        rounds = self._rounds()
        return rounds[last_change(self.entries()) if len(rounds) > 1 else 0][0].order

    def sender(self, last_change: float) -> Sender:
        changed = [upload.label for upload in self.uploads if upload.order == last_change]
        return Sender(
            self.id,
            self.label.name,
            self.label.user,
            time=changed[0].time,
            marked_late=any(label.is_late for label in changed),
            feedback_path=self._feedback_path(),
            last_change=last_change,
        )

    def _feedback_path(self) -> str:
        labels = [upload.label for upload in self._rounds()[-1]]
        if self.kind != "Canvas":
            return min(labels, key=lambda label: bool(label.typed)).feedback_path
        by_kind = {suffix(label.file): label.feedback_path for label in labels if label.attachment}
        return next((by_kind[kind] for kind in CANVAS_FEEDBACK_KINDS if kind in by_kind), "")


class Download(NamedTuple):
    kind: Kind
    hand_ins: list[HandIn]
    strays: list[str]  # files that belong to nobody
    is_zipped: bool


def open_download(source: Path, out: Path, stack: ExitStack) -> Download:
    items = list_items(source, out, stack)
    kind = kind_of(items)
    by_user: dict[str, list[HandIn]] = {}
    hand_ins, strays = [], []
    for item in items:
        label = _plain_label(item) if kind == "folder" else read_label(kind, item.name, item.is_folder)
        if not label:
            if not (kind == "Brightspace" and item.name == "index.html"):
                strays.append(item.name)
            continue
        upload = Upload(label, item, label.order)
        known = by_user.setdefault(label.user, []) if kind != "folder" else []
        if own := next((h for h in known if is_same_sender(kind, h.uploads[0].label, label)), None):
            own.uploads.append(upload)
        else:
            hand_ins.append(HandIn(_id_for(kind, label), kind, [upload]))
            known.append(hand_ins[-1])
    if not hand_ins:
        raise GraderError(
            f"{source} holds no submissions. It should be an LMS download, or have a folder for each student."
        )
    return Download(kind, hand_ins, strays, not source.is_dir())


def is_same_sender(kind: Kind, first: Label, second: Label) -> bool:
    """A name may change. But groups and students are numbered apart, so a number alone is not enough."""
    if first.user != second.user:
        return False
    if kind == "Canvas" or in_any_order(first.name) == in_any_order(second.name):
        return True
    if kind == "Brightspace":
        return first.assignment == second.assignment
    return bool(first.user) and share_a_word(first.name, second.name)


def _plain_label(item: Item) -> Label | None:
    if not item.may_be_a_submission:
        return None
    if item.is_folder:
        return Label(item.name)
    ending = ARCHIVE_ENDING.search(item.name)
    return Label(item.name[: ending.start()] if ending else item.name.rpartition(".")[0])


def _id_for(kind: Kind, label: Label) -> str:
    if kind == "folder":
        return label.name.encode()[:MAX_ID_BYTES].decode(errors="ignore")
    letters = unicodedata.normalize("NFKD", label.name).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall(r"[a-z0-9]+", letters))[:60] or "student"
    return f"{slug}-{label.user}" if label.user else slug


def unused_id(wanted: str, taken: set[str]) -> str:
    """`taken` is in lower case, since many file systems do not tell Name from name. The id is added to it."""
    unique, number = wanted, 1
    while unique.casefold() in taken:
        number += 1
        unique = f"{wanted}~{number}"
    taken.add(unique.casefold())
    return unique


def _is_blank_page(entry: Entry) -> bool:
    """Moodle writes a page for the text box even if nothing was typed in it."""
    try:
        return entry.size <= MEGABYTE and bool(BLANK_PAGE.fullmatch(decode(entry.read())))
    except (Refused, OSError):
        return False
