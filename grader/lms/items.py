"""The files and folders at one level of a download, whether it is zipped or not."""

import os
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError
from grader.intake.archives import ZIP_ERRORS, zip_entries
from grader.intake.entries import Entry, clean_name
from grader.intake.folders import file_entry, folder_entries
from grader.intake.kinds import CLOSED_ARCHIVES, CODE, is_archive, is_clutter, suffix


class Item(NamedTuple):
    name: str
    is_folder: bool
    entries: Callable[[], Iterable[Entry]]  # a folder's contents, or the file itself
    children: Callable[[], list["Item"]] = list

    @property
    def may_be_a_submission(self) -> bool:
        if self.is_folder:
            return True
        if "/" in self.name:  # a zip's member whose path leads out of it
            return False
        return is_archive(self.name) or suffix(self.name) in CLOSED_ARCHIVES | CODE


def folder_items(folder: Path, out: Path) -> list[Item]:
    """`out` is the batch's output folder, which may lie among them."""
    items = []
    for path in sorted(folder.iterdir()):
        name = clean_name(path.name)
        if is_clutter(name) or Path(os.path.realpath(path)) == out:
            continue
        if path.is_dir():
            entries, children = partial(folder_entries, path, out), partial(_subfolder_items, path, out)
            items.append(Item(name, True, entries, children))
        else:
            items.append(_file_item(file_entry(path, name, folder.resolve())))
    return items


def _subfolder_items(folder: Path, out: Path) -> list[Item]:
    """The folder may be a student's, and a student's links are not followed."""
    return [item for item in folder_items(folder, out) if not (folder / item.name).is_symlink()]


def zip_items(file: Path, stack: ExitStack) -> list[Item]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(file))
        return _top_level(list(zip_entries(archive)))
    except ZIP_ERRORS as error:
        raise GraderError(
            f"{file} is neither a folder nor a readable zip file. Was it downloaded whole?"
        ) from error


def _top_level(entries: list[Entry]) -> list[Item]:
    """A dot file or an empty folder goes with the folder that it is in, but makes no item by itself."""
    items = []
    folders: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        top, slash, rest = entry.path.partition("/")
        is_in_folder = slash and top not in ("", "..")
        if is_in_folder and rest:
            folders[top].append(entry.at(rest))
        elif not is_in_folder and not entry.is_hidden:
            items.append(_file_item(entry))
    for name, contents in folders.items():
        if not all(entry.is_hidden for entry in contents):
            items.append(Item(name, True, contents.copy, partial(_top_level, contents)))
    return items


def _file_item(entry: Entry) -> Item:
    return Item(entry.path, False, lambda: [entry])
