"""Takes a download into an output folder that may have had others. An LMS download adds to those."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from grader.batch.keeping import blobs_of, keep, label_of, restore
from grader.batch.state import KeptUpload, State
from grader.batch.store import Store
from grader.errors import GraderError
from grader.intake.entries import Entry
from grader.lms.downloads import Download, is_same_sender
from grader.lms.hand_ins import HandIn, Sender, Upload
from grader.lms.ids import unused_id
from grader.lms.items import Item
from grader.lms.labels import ANONYMOUS, Label

BACK_TO_EARLIER_FILES = {"the upload between two downloads with these same files": "may be the latest"}


def receive(download: Download, store: Store) -> None:
    """Afterwards, the download's hand-ins are the whole class's, each with every upload so far."""
    state = store.state
    if state.kind not in (download.kind, "folder") and state.senders:
        source = "a plain folder" if download.kind == "folder" else f"from {download.kind}"
        raise GraderError(
            f"{store.out} holds a {state.kind} class, and this is {source}. Give another --out."
        )
    if download.kind == "folder":
        _receive_folder(download.hand_ins, state)
    else:
        if state.kind == "folder":
            state.uploads = {}
        _receive_lms(download, store)
    state.kind = download.kind
    download.hand_ins.sort(key=lambda hand_in: hand_in.id.casefold())
    state.senders = {hand_in.id: state.senders[hand_in.id] for hand_in in download.hand_ins}


def remove_unused_files(store: Store) -> None:
    wanted = set(store.blobs_of_files())
    for uploads in store.state.uploads.values():
        for kept in uploads:
            wanted.update(blobs_of(kept, store.blobs) if kept.listing else [])
    store.blobs.remove_all_but(wanted)


def _receive_folder(hand_ins: list[HandIn], state: State) -> None:
    """It stands for the whole class, so nothing is kept but which name got which id."""
    ids = {uploads[0].name: known for known, uploads in state.uploads.items()}
    known = [ids.pop(hand_in.uploads[0].item.name, None) for hand_in in hand_ins]
    taken = {name.casefold() for name in known if name}
    state.uploads = {}
    for hand_in, name in zip(hand_ins, known, strict=True):
        hand_in.id = name or unused_id(hand_in.id, taken)
        item = hand_in.uploads[0].item
        state.uploads[hand_in.id] = [KeptUpload(item.name, item.is_folder)]
        state.senders[hand_in.id] = Sender(hand_in.id, hand_in.label.name)


def _receive_lms(download: Download, store: Store) -> None:
    state = store.state
    earlier = _Earlier(download, state)
    taken = {name.casefold() for name in [*state.senders, *state.files]}
    for hand_in in download.hand_ins:
        copies = [keep(upload, store.blobs) for upload in hand_in.uploads]
        hand_in.id = earlier.claim(hand_in, copies) or unused_id(hand_in.id, taken)
        before = state.uploads.get(hand_in.id, [])
        state.uploads[hand_in.id] = _add_earlier_uploads(hand_in, copies, before, store, download.is_zipped)
        _describe(hand_in, state, is_changed=set(before) != set(state.uploads[hand_in.id]))
    present = {hand_in.id for hand_in in download.hand_ins}
    for name, uploads in state.uploads.items():
        if name not in present:
            restored = [restore(kept, download.kind, store.blobs) for kept in uploads]
            download.hand_ins.append(HandIn(name, download.kind, restored))


class _Earlier:
    """The ids given before. An id holds a name, which may change, and the marks must stay with it."""

    def __init__(self, download: Download, state: State) -> None:
        self.kind, self.uploads = download.kind, dict(state.uploads)
        self.present = {hand_in.label.user for hand_in in download.hand_ins}
        self.claimed: set[str] = set()
        self.by_user: dict[str, list[str]] = {}
        self.by_attachment: dict[int, list[tuple[str, Label]]] = {}
        for name in dict.fromkeys([*state.senders, *state.files]):
            labels = [label_of(kept, self.kind) for kept in self.uploads.get(name, [])]
            # Where an earlier release kept no uploads, the number is at the end of the id.
            for user in {label.user for label in labels} or {name.rpartition("-")[2]}:
                self.by_user.setdefault(user, []).append(name)
            for label in labels:
                if label.attachment:
                    self.by_attachment.setdefault(label.attachment, []).append((name, label))

    def claim(self, hand_in: HandIn, copies: list[KeptUpload]) -> str | None:
        found = [
            name for name in self.by_user.get(hand_in.label.user, []) if self._fits(name, hand_in, copies)
        ]
        for name in [*found, *self._under_another_number(hand_in)]:
            if name not in self.claimed:
                self.claimed.add(name)
                return name
        return None

    def _fits(self, name: str, hand_in: HandIn, copies: list[KeptUpload]) -> bool:
        contents = {copy.contents for copy in copies}
        return name not in self.uploads or any(
            kept.contents in contents or is_same_sender(self.kind, label_of(kept, self.kind), hand_in.label)
            for kept in self.uploads[name]
        )

    def _under_another_number(self, hand_in: HandIn) -> Iterator[str]:
        """Canvas: the same attachment, once names are shown, or under another member of the group."""
        for upload in hand_in.uploads:
            for name, label in self.by_attachment.get(upload.label.attachment, []):
                is_anonymous = any(own.user.startswith(ANONYMOUS) for own in (label, upload.label))
                if label.user not in self.present and (is_anonymous or label.name == upload.label.name):
                    yield name


def _add_earlier_uploads(
    hand_in: HandIn, copies: list[KeptUpload], before: list[KeptUpload], store: Store, is_zipped: bool
) -> list[KeptUpload]:
    """Returns all that the folder is to keep of this sender."""
    kept_uploads = [restore(kept, hand_in.kind, store.blobs) for kept in before]
    if hand_in.kind == "Moodle":
        order = _moodle_order(hand_in, copies, before)
        hand_in.uploads = [upload._replace(order=order) for upload in hand_in.uploads]
    elif hand_in.kind == "Canvas":
        hand_in.uploads = _in_canvas_order(hand_in.uploads, kept_uploads)
    elif is_zipped:
        # Brightspace can download some of an upload's files. An unpacked folder may have been mended by hand.
        folders = {_identity(upload): upload.item for upload in kept_uploads if upload.item.is_folder}
        for index, upload in enumerate(hand_in.uploads):
            if (folder := folders.get(_identity(upload))) and _paths(folder) - _paths(upload.item):
                item = upload.item._replace(entries=partial(_laid_over, upload.item, folder))
                hand_in.uploads[index] = upload._replace(item=item)
                copies[index] = keep(hand_in.uploads[index], store.blobs)
    copies = [replace(copy, order=upload.order) for copy, upload in zip(copies, hand_in.uploads, strict=True)]
    # Earlier uploads keep their places, since the order of the files is part of the digest.
    merged: dict[object, list[tuple[Upload, KeptUpload]]] = {_identity(upload): [] for upload in kept_uploads}
    for upload, copy in zip(hand_in.uploads, copies, strict=True):
        merged.setdefault(_identity(upload), []).append((upload, copy))
    present = set(map(_identity, hand_in.uploads))
    for upload, kept in zip(kept_uploads, before, strict=True):
        if _identity(upload) not in present:
            merged[_identity(upload)].append((upload, kept))
    pairs = list(chain.from_iterable(merged.values()))
    hand_in.uploads = [upload for upload, _ in pairs]
    return [kept for _, kept in pairs]


def _identity(upload: Upload) -> tuple[object, ...]:
    """The same in every download, although the sender's name may not be."""
    label = upload.label
    if label.attachment:
        return (label.attachment,)
    return upload.order, label.file, label.typed


def _paths(item: Item) -> set[str]:
    return {entry.path for entry in item.entries()}


def _laid_over(item: Item, kept: Item) -> Iterable[Entry]:
    return {entry.path: entry for entry in chain(kept.entries(), item.entries())}.values()


def _moodle_order(hand_in: HandIn, copies: list[KeptUpload], before: list[KeptUpload]) -> float:
    """A download has no times, so files that differ from the last ones are taken to be newer."""
    contents: dict[float, set[str]] = {}
    for kept in before:
        contents.setdefault(kept.order, set()).add(kept.contents)
    if not contents:
        return 0
    now, latest = {copy.contents for copy in copies}, max(contents)
    if list(contents.values()).count(now) > (1 if contents[latest] == now else 0):
        hand_in.doubts |= BACK_TO_EARLIER_FILES
    return latest if contents[latest] == now else latest + 1


def _in_canvas_order(uploads: list[Upload], earlier: list[Upload]) -> list[Upload]:
    """A download has one attempt of each student. Its newest attachment's number places it."""
    orders = {(upload.label.attachment, upload.label.typed): upload.order for upload in earlier}
    known = [orders.get((upload.label.attachment, upload.label.typed)) for upload in uploads]
    if None not in known:
        return [upload._replace(order=order or 0) for upload, order in zip(uploads, known, strict=True)]
    # A text entry has no number.
    order = max(upload.label.attachment for upload in uploads) or max(orders.values(), default=0) + 0.5
    return [upload._replace(order=order) for upload in uploads]


def _describe(hand_in: HandIn, state: State, is_changed: bool) -> None:
    before = state.senders.get(hand_in.id)
    sender = hand_in.sender(before.last_change if before and not is_changed else hand_in.last_change())
    if hand_in.kind == "Moodle" and before:  # its times come from worksheets, and the folder remembers them
        if sender.last_change == before.last_change:
            sender.time, sender.replaced_time = before.time, before.replaced_time
        else:
            sender.replaced_time = before.time or before.replaced_time
    state.senders[hand_in.id] = sender
