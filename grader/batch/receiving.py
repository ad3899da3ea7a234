"""Takes a download into an output folder that may have had others."""

from dataclasses import fields

from grader.batch.store import Store
from grader.lms.downloads import Download, Sender


def receive(download: Download, store: Store) -> None:
    state = store.state
    # An id holds the student's name, which may change between downloads. Their marks must stay theirs.
    earlier = {known.rpartition("-")[2]: known for known in state.files}
    for hand_in in download.hand_ins:
        if hand_in.user:
            hand_in.id = earlier.get(hand_in.user, hand_in.id)
    state.kind = download.kind
    state.senders = {
        hand_in.id: Sender(**{field.name: getattr(hand_in, field.name) for field in fields(Sender)})
        for hand_in in download.hand_ins
    }
