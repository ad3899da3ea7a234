"""Finds the level of a folder or a zip at which the students are, however it was packed."""

import os
import re
import zipfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError
from grader.intake.collect import collect
from grader.intake.entries import Entry, clean_name, file_entry, folder_entries, is_clutter, zip_entries
from grader.intake.kinds import CODE, OTHER_ARCHIVES, is_archive, suffix
from grader.lms.labels import Kind, read_label

LMS_KINDS: tuple[Kind, ...] = ("Brightspace", "Moodle", "Canvas")
MAX_ENCLOSING_FOLDERS = 30
MAX_SAMPLED = 8
MIN_FUNCTIONS_IN_COMMON = 3
VERSION = re.compile(
    r"src|code|old|new|final|drafts?|backup|(lab|part|v|version|attempt)[ _-]?\d+", re.IGNORECASE
)


class Item(NamedTuple):
    """A file or folder at the top of the download."""

    name: str
    is_folder: bool
    entries: Callable[[], Iterable[Entry]]  # a folder's contents, or the file itself
    children: Callable[[], list["Item"]] = list

    @property
    def may_be_a_submission(self) -> bool:
        is_packed = is_archive(self.name) or suffix(self.name) in OTHER_ARCHIVES
        return self.is_folder or ((is_packed or suffix(self.name) in CODE) and "/" not in self.name)


def kind_of(items: list[Item]) -> Kind:
    counts = {kind: sum(bool(read_label(kind, i.name, i.is_folder)) for i in items) for kind in LMS_KINDS}
    best = max(counts, key=counts.__getitem__)
    # A Canvas name is plain enough for a stray file to have by chance.
    to_beat = sum(item.is_folder for item in items) if best == "Canvas" else 0
    return best if counts[best] > to_beat else "folder"


def list_items(source: Path, out: Path, stack: ExitStack) -> list[Item]:
    if not source.is_dir():
        return _within_enclosing_folders(_zip_items(source, stack))
    items = _folder_items(source, out)
    candidates = [item for item in items if item.is_folder or suffix(item.name) == ".zip"]
    if (
        len(candidates) == 1
        and kind_of(items) == "folder"
        and zipfile.is_zipfile(source / candidates[0].name)
    ):
        # The download may be inside, perhaps with the roster beside it.
        within = _zip_items(source / candidates[0].name, stack)
        within = _within_enclosing_folders(within)
        return within if kind_of(within) != "folder" else items
    return _within_enclosing_folders(items)


def _within_enclosing_folders(items: list[Item]) -> list[Item]:
    """Goes down while there is one folder and no work beside it, as far as a level that is a class."""
    level = items
    for _ in range(MAX_ENCLOSING_FOLDERS):
        candidates = [item for item in level if item.may_be_a_submission]
        if kind_of(level) != "folder" or len(candidates) != 1 or not candidates[0].is_folder:
            break
        level = candidates[0].children()
    return level if level is items or kind_of(level) != "folder" or _is_a_class(level) else items


def _is_a_class(level: list[Item]) -> bool:
    """Two students write the same functions. The folders of one student's project do not."""
    packed = (item for item in level if item.is_folder or is_archive(item.name))
    seen: list[set[str]] = []
    for item in islice((item for item in packed if not VERSION.fullmatch(item.name)), MAX_SAMPLED):
        code = "\n".join(collect(item.name, [item.entries()]).sources.values())
        functions = set(re.findall(r"^def (\w+)", code, re.MULTILINE))
        if any(len(functions & other) >= MIN_FUNCTIONS_IN_COMMON for other in seen):
            return True
        seen.append(functions)
    return False


def _folder_items(folder: Path, out: Path) -> list[Item]:
    items = []
    for path in sorted(folder.iterdir()):
        name = clean_name(path.name)
        if is_clutter(name) or Path(os.path.realpath(path)) == out:
            continue
        if path.is_dir():
            items.append(
                Item(name, True, partial(folder_entries, path, out), partial(_subfolder_items, path, out))
            )
        else:
            items.append(Item(name, False, partial(list, [file_entry(path, name, folder.resolve())])))
    return items


def _subfolder_items(folder: Path, out: Path) -> list[Item]:
    """The folder may be a student's, and a student's links are not followed."""
    return [item for item in _folder_items(folder, out) if not (folder / item.name).is_symlink()]


def _zip_items(file: Path, stack: ExitStack) -> list[Item]:
    try:
        items = _grouped(list(zip_entries(stack.enter_context(zipfile.ZipFile(file)), with_hidden=True)))
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise GraderError(
            f"{file} is neither a folder nor a readable zip file. Was it downloaded whole?"
        ) from error
    # The enclosing folder was zipped, unless it is one student's own.
    while len(items) == 1 and items[0].is_folder and kind_of(items) == "folder":
        within = items[0].children()
        has_code = any(suffix(item.name) in CODE and not item.is_folder for item in within)
        if kind_of(within) == "folder" and has_code and sum(item.is_folder for item in within) < 2:
            break
        items = within
    return items


def _grouped(entries: list[Entry]) -> list[Item]:
    """A dot file or an empty folder goes with the folder that it is in, but makes no item by itself."""
    items = []
    folders: dict[str, list[Entry]] = {}
    for entry in entries:
        top, slash, rest = entry.path.partition("/")
        if slash and top not in ("", ".."):
            if rest:
                folders.setdefault(top, []).append(entry.at(rest))
        elif not entry.is_hidden:
            items.append(Item(entry.path, False, partial(list, [entry])))
    for name, contents in folders.items():
        if not all(entry.is_hidden for entry in contents):
            items.append(Item(name, True, partial(list, contents), partial(_grouped, contents)))
    return items
