"""Fingerprints: hashes of every few words in a row, of which a fixed share is kept."""

from collections.abc import Iterable

import mmh3

from grader.copies.streams import Stream, streams_of
from grader.copies.work import Kind, Prints, Work

RUN_LENGTH = {Kind.SCRIPT: 12, Kind.COMMENTS: 6, Kind.PROSE: 6}  # in words
ONE_IN = 4
MAX_PRINTS = 3000  # of one kind in one submission


def fingerprints(work: Work) -> Prints:
    streams = streams_of(work)
    found = {kind: _kept(own, kind) for kind, own in streams.own.items()}
    if work.prose:
        found[Kind.PROSE] -= _kept(streams.required, Kind.PROSE)
    found[Kind.PICTURE] = {hash_of(photograph.checksum) for photograph in work.photographs}
    found[Kind.FILE] = set(map(hash_of, work.unread.values()))
    return {kind: sorted(hashes)[:MAX_PRINTS] for kind, hashes in found.items()}


def hash_of(text: str) -> int:
    """The same in every process and on every system, and fits SQLite's integers."""
    return mmh3.hash64(text.encode(errors="replace"))[0]


def run_hashes(stream: Stream, kind: Kind) -> list[int]:
    """One for each word at which a whole run starts."""
    runs = zip(*(stream.words[offset:] for offset in range(RUN_LENGTH[kind])), strict=False)
    return [hash_of(" ".join(run)) for run in runs]


def is_fingerprint(run_hash: int) -> bool:
    """Chosen by value, so that two submissions keep the same ones of a passage that they share."""
    return run_hash % ONE_IN == 0


def _kept(streams: Iterable[Stream], kind: Kind) -> set[int]:
    return {value for stream in streams for value in run_hashes(stream, kind) if is_fingerprint(value)}
