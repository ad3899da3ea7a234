"""What student code may read: the interpreter's libraries and the system's, and nothing else."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

PACKAGE_FOLDERS = ("site-packages", "dist-packages")
SYSTEM_LIBRARY_FOLDERS = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib"]
MACHINE_FILES = ["/etc/ld.so.cache", "/etc/localtime", "/proc/cpuinfo", "/proc/meminfo"]
DEVICES = ["/dev/null", "/dev/zero", "/dev/urandom"]


def library_search_path() -> list[str]:
    """sys.path without what an editable install added, which may be the grader's own checkout."""
    standard = Path(sysconfig.get_path("stdlib"))
    return [
        entry
        for entry in sys.path
        if os.path.isdir(entry)
        and (Path(entry).is_relative_to(standard) or set(Path(entry).parts) & set(PACKAGE_FOLDERS))
    ]


def python_libraries(hidden: list[str]) -> list[Path]:
    """Files and folders that cover the search path, apart from the hidden packages."""
    search_path = [Path(entry) for entry in library_search_path()]
    secrets = {folder / name.replace(".", "/") for folder in search_path for name in hidden}
    secrets |= {folder / name for folder in search_path for name in PACKAGE_FOLDERS} - set(search_path)
    secrets = {secret for secret in secrets if secret.exists()}
    above_secrets = {parent for secret in secrets for parent in secret.parents}
    # A package that is a link lives elsewhere, and needs a rule of its own.
    above_secrets |= {folder for folder in search_path if any(e.is_symlink() for e in os.scandir(folder))}

    def cover(path: Path) -> Iterator[Path]:
        if path in above_secrets:
            for child in path.iterdir():
                yield from cover(child)
        elif path not in secrets:
            yield path

    return list(dict.fromkeys(path for folder in search_path for path in cover(folder)))


def shared_libraries() -> list[Path]:
    """Shared objects, and the multiarch folders of them. Their parents hold other Pythons' packages."""
    folders = [*SYSTEM_LIBRARY_FOLDERS, f"{sys.base_prefix}/lib", f"{sys.prefix}/lib"]
    folders += filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    return [
        path
        for folder in map(Path, dict.fromkeys(folders))
        for pattern in ("*.so*", "*-linux-*")
        for path in folder.glob(pattern)
        if path.exists()
    ]


def mirror_libraries(jail: Path, hidden: list[str]) -> None:
    """Puts the readable libraries under `jail`, for chroot. Hard links need no right to mount."""
    os.umask(0o022)
    readable = python_libraries(hidden)
    for path in shared_libraries():
        readable += path.glob("*.so*") if path.is_dir() else [path]
    for path in readable:
        if path.is_dir():
            shutil.copytree(path, _place(jail, path), copy_function=_link_or_copy, dirs_exist_ok=True)
        else:
            _link_or_copy(str(path), _place(jail, path))


def mirror_machine(jail: Path) -> None:
    """Adds this machine's description and devices. The libraries may have been mirrored on another."""
    os.umask(0o022)
    for file in filter(os.path.isfile, MACHINE_FILES):
        shutil.copyfile(file, _place(jail, Path(file)))
    for device in DEVICES:
        target = _place(jail, Path(device))
        # Some containers forbid it, and little code needs these.
        with contextlib.suppress(PermissionError, FileExistsError):
            os.mknod(target, stat.S_IFCHR, os.stat(device).st_rdev)
            os.chmod(target, 0o666)


def _place(jail: Path, path: Path) -> str:
    target = jail / path.relative_to("/")
    target.parent.mkdir(parents=True, exist_ok=True)
    return str(target)


def _link_or_copy(source: str, target: str) -> None:
    if os.path.lexists(target) or not os.path.isfile(source):
        return
    try:
        os.link(os.path.realpath(source), target)
    except OSError:
        shutil.copyfile(source, target)
