"""The passages that two submissions share, for a person to read side by side."""

from collections.abc import Iterator
from typing import NamedTuple

from grader.copies.prints import ONE_IN, RUN_LENGTH, run_hashes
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
    stream: int
    word: int


def shared_passages(first: Work, second: Work, ordinary: set[int], most: int) -> dict[Kind, list[Passage]]:
    """The longest of each kind, among those that hold a rare fingerprint."""
    theirs = streams_of(second).own
    found = {}
    for kind, streams in streams_of(first).own.items():
        passages = _passages(streams, theirs[kind], kind, ordinary)
        found[kind] = sorted(passages, key=lambda passage: -passage.words)[:most]
    return found


def _passages(ours: list[Stream], theirs: list[Stream], kind: Kind, ordinary: set[int]) -> Iterator[Passage]:
    their_hashes = [run_hashes(stream, kind) for stream in theirs]
    places: dict[int, Place] = {}
    for number, hashes in enumerate(their_hashes):
        for word, value in enumerate(hashes):
            if value % ONE_IN == 0 and value not in ordinary:
                places.setdefault(value, Place(number, word))
    for stream in ours:
        shown_until = 0
        for word, value in enumerate(run_hashes(stream, kind)):
            if word < shown_until or value not in places:
                continue
            other, other_word = theirs[places[value].stream], places[value].word
            back = _agreeing(stream, word - 1, other, other_word - 1, -1, word - shown_until)
            length = back + _agreeing(stream, word, other, other_word, 1, len(stream.words))
            if length >= RUN_LENGTH[kind]:
                yield Passage(
                    length, _excerpt(stream, word - back, length), _excerpt(other, other_word - back, length)
                )
                shown_until = word - back + length


def _agreeing(one: Stream, start: int, other: Stream, other_start: int, step: int, most: int) -> int:
    """How many words are the same in both, going forward or back from the two starts."""
    for count in range(most):
        here, there = start + step * count, other_start + step * count
        is_inside = 0 <= here < len(one.words) and 0 <= there < len(other.words)
        if not is_inside or one.words[here] != other.words[there]:
            return count
    return most


def _excerpt(stream: Stream, word: int, length: int) -> Excerpt:
    file, content, page = stream.text
    start, end = stream.spans[word][0], stream.spans[word + length - 1][1]
    before = content[max(start - MAX_CONTEXT, 0) : start].rpartition("\n")[2]
    after = content[end : end + MAX_CONTEXT].partition("\n")[0]
    pieces: list[str] = []
    previous_end = -1
    for part_start, part_end in stream.parts:
        if part_start < end and part_end > start:
            if part_start != previous_end:
                pieces.append("")
            pieces[-1] += content[max(part_start, start) : min(part_end, end)]
            previous_end = part_end
    return Excerpt(file, page, content.count("\n", 0, start) + 1, before, pieces, after)
