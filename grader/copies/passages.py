"""The passages that two submissions share, for a person to read side by side."""

from collections.abc import Iterator
from typing import NamedTuple

from grader.copies.prints import RUN_LENGTH, is_fingerprint, run_hashes
from grader.copies.streams import Stream, streams_of
from grader.copies.work import Kind, Work

MAX_CONTEXT = 120  # characters on each side, and never beyond the line


class Excerpt(NamedTuple):
    file: str
    page: int  # 0 outside a PDF
    line: int
    before: str
    matching: list[str]  # in pieces, where something that is not compared lies between
    after: str


class Passage(NamedTuple):
    words: int
    first: Excerpt
    second: Excerpt


class Place(NamedTuple):
    stream: Stream
    position: int  # of a word

    def moved(self, words: int) -> "Place":
        return Place(self.stream, self.position + words)

    @property
    def word(self) -> str | None:
        """None beyond either end."""
        return self.stream.words[self.position] if 0 <= self.position < len(self.stream.words) else None


def shared_passages(first: Work, second: Work, ordinary: set[int], most: int) -> dict[Kind, list[Passage]]:
    """The longest of each kind, among those that hold a rare fingerprint."""
    ours, theirs = streams_of(first).own, streams_of(second).own
    found = {}
    for kind, streams in ours.items():
        places = _rare_places(theirs[kind], kind, ordinary)
        passages = [passage for stream in streams for passage in _passages(stream, kind, places)]
        found[kind] = sorted(passages, key=lambda passage: -passage.words)[:most]
    return found


def _rare_places(streams: list[Stream], kind: Kind, ordinary: set[int]) -> dict[int, Place]:
    """Where each rare fingerprint first occurs."""
    places: dict[int, Place] = {}
    for stream in streams:
        for position, value in enumerate(run_hashes(stream, kind)):
            if is_fingerprint(value) and value not in ordinary:
                places.setdefault(value, Place(stream, position))
    return places


def _passages(stream: Stream, kind: Kind, their_places: dict[int, Place]) -> Iterator[Passage]:
    """Each shared fingerprint grows both ways, as far as the words agree."""
    shown_until = 0
    for position, value in enumerate(run_hashes(stream, kind)):
        if position < shown_until or value not in their_places:
            continue
        ours, theirs = Place(stream, position), their_places[value]
        while ours.position > shown_until and _agree(ours.moved(-1), theirs.moved(-1)):
            ours, theirs = ours.moved(-1), theirs.moved(-1)
        length = 0
        while _agree(ours.moved(length), theirs.moved(length)):
            length += 1
        if length >= RUN_LENGTH[kind]:
            yield Passage(length, _excerpt(ours, length), _excerpt(theirs, length))
            shown_until = ours.position + length


def _agree(one: Place, other: Place) -> bool:
    return one.word is not None and one.word == other.word


def _excerpt(place: Place, length: int) -> Excerpt:
    stream, first = place
    file, content, page = stream.text
    start, end = stream.matches[first].start(), stream.matches[first + length - 1].end()
    return Excerpt(
        file,
        page,
        line=content.count("\n", 0, start) + 1,
        before=content[max(start - MAX_CONTEXT, 0) : start].rpartition("\n")[2],
        matching=_pieces(stream, start, end),
        after=content[end : end + MAX_CONTEXT].partition("\n")[0],
    )


def _pieces(stream: Stream, start: int, end: int) -> list[str]:
    """The text that was compared between two characters. Parts that touch make one piece."""
    pieces: list[str] = []
    previous_end = None
    for part in stream.parts:
        if part.start < end and part.end > start:
            if part.start != previous_end:
                pieces.append("")
            pieces[-1] += stream.text.content[max(part.start, start) : min(part.end, end)]
            previous_end = part.end
    return pieces
