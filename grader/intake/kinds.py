"""The kinds of file, told by their names, and how much of each is taken in."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

CODE = {".py", ".ipynb"}
DOCUMENTS = {
    ".md",
    ".markdown",
    ".txt",
    ".rst",
    ".tex",
    ".yaml",
    ".yml",
    ".org",
    ".adoc",
    ".text",
    ".mdx",
    "",
}
DATA = {".npz", ".npy", ".csv", ".json", ".toml", ".yaml", ".yml"}
REPORTS = {".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages"}
OTHER_ARCHIVES = {".rar", ".7z", ".zst", ".tar", ".gz", ".tgz", ".bz2", ".tbz2", ".xz", ".txz"}
ARCHIVE_ENDING = re.compile(r"\.(zip|tar|tgz|tbz2|txz|tar[^./]*\.(gz|bz2|xz))$", re.IGNORECASE)
LINKS = {".url", ".webloc", ".gdoc"}
WEB_PAGES = {".html", ".htm"}
OTHER_LAB = re.compile(r"(^|/)lab[ _-]?(?!0?6\b)\d+/", re.IGNORECASE)

MEGABYTE = 1 << 20
MAX_NAMED_BYTES = 50 * MEGABYTE  # in all, of the files that the code names
MAX_UNNAMED_BYTES = 2 * MEGABYTE


def suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def is_archive(path: str) -> bool:
    """One of the kinds that are opened. A browser may have made `lab6.tar (1).gz` of its name."""
    return bool(ARCHIVE_ENDING.search(path))


def is_in_digest(path: str, size: int) -> bool:
    """Whether a file's content counts in `Submission.digest`. Stored marks rely on this staying so."""
    kind = suffix(path)
    if kind in DOCUMENTS | DATA:
        return size <= (20 * MEGABYTE if kind == ".md" else MEGABYTE)
    return kind in CODE


def smallest_first(sizes: Mapping[str, int], allowance: int) -> set[str]:
    """As many of the files as fit."""
    taken = set()
    for path in sorted(sizes, key=lambda path: (sizes[path], path)):
        allowance -= sizes[path]
        if allowance < 0:
            break
        taken.add(path)
    return taken


def named_in(code: str, paths: Iterable[str]) -> set[str]:
    """The files whose names the code has every word of, in any case."""
    words = _words(code)
    return {path for path in paths if _words(path.rpartition("/")[2]) <= words}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def for_the_code(sizes: Mapping[str, int], sources: Iterable[str]) -> set[str]:
    """The files to put beside the code. Copying every figure and data set would outlast the grading."""
    if sum(sizes.values()) <= MAX_UNNAMED_BYTES:
        return set(sizes)
    named = named_in("\n".join(sources), sizes)
    taken = smallest_first({path: sizes[path] for path in named}, MAX_NAMED_BYTES)
    rest = {path: size for path, size in sizes.items() if path not in taken}
    return taken | smallest_first(rest, MAX_UNNAMED_BYTES)
