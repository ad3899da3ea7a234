"""Chooses the files to read, where there is no room for all."""

import re
from collections.abc import Iterable, Mapping

from grader.intake.kinds import file_name
from grader.intake.limits import MAX_NAMED_BYTES, MAX_UNNAMED_BYTES


def smallest_first(sizes: Mapping[str, int], allowance: int) -> set[str]:
    """As many of the files as fit."""
    taken = set()
    for path in sorted(sizes, key=lambda path: (sizes[path], path)):
        allowance -= sizes[path]
        if allowance < 0:
            break
        taken.add(path)
    return taken


def for_the_code(sizes: Mapping[str, int], sources: Iterable[str]) -> set[str]:
    """The files to put beside the code. Copying every figure and data set would outlast the grading."""
    if sum(sizes.values()) <= MAX_UNNAMED_BYTES:
        return set(sizes)
    named = named_in("\n".join(sources), sizes)
    taken = smallest_first({path: sizes[path] for path in named}, MAX_NAMED_BYTES)
    rest = {path: size for path, size in sizes.items() if path not in taken}
    return taken | smallest_first(rest, MAX_UNNAMED_BYTES)


def named_in(code: str, paths: Iterable[str]) -> set[str]:
    """The files whose names the code has every word of, in any case."""
    words = _words(code)
    return {path for path in paths if _words(file_name(path)) <= words}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
