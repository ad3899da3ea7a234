"""Runs a submission's scripts as the student did, and reports the calls that they make of some functions.

The grader ends the process once it has seen what it is looking for.
"""

from __future__ import annotations

import contextlib
import os
import runpy
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import FrameType
from typing import IO, Any

import numpy as np

from . import wire
from .no_plots import switch_off_plotting
from .plain import to_plain
from .surroundings import silence, unpack

MAX_COMPANIONS = 20
MAX_ARGUMENT_NUMBERS = 100_000


def run_scripts(request: dict[str, Any], incoming: IO[bytes], outgoing: IO[bytes], scratch: Path) -> None:
    silence(scratch)
    switch_off_plotting()
    root = scratch / request["module"]
    unpack(root, request["sources"], request["data"], request["withheld"])
    watched = set(request["watched"])

    def on_call(frame: FrameType, _event: str, _argument: Any) -> None:
        if frame.f_code.co_name in watched:
            names = frame.f_code.co_varnames[: frame.f_code.co_argcount]
            arguments = [_numbers(frame.f_locals[name]) for name in names]
            companions = list(_companions(frame, request["length"]))[:MAX_COMPANIONS]
            sighting = {"function": frame.f_code.co_name, "arguments": arguments, "companions": companions}
            wire.send(outgoing, sighting)
            wire.read(incoming, trusted=True)

    # One script may read what another writes, so those that fail get a second turn.
    failed = [path for path in request["scripts"] if not _run(root, path, on_call)]
    if len(request["scripts"]) > 1:
        for path in failed:
            _run(root, path, on_call)
    wire.send(outgoing, {"finished": True})


def _run(root: Path, path: str, on_call: Any) -> bool:
    file = root / path
    search_path = sys.path[:]
    sys.path[:0] = [str(folder) for folder in file.parents if folder.is_relative_to(root.parent)]
    sys.argv = [file.name]
    try:
        os.chdir(file.parent)
        sys.settrace(on_call)
        runpy.run_path(str(file), run_name="__main__")
    except BaseException:
        return False
    finally:
        sys.settrace(None)
        sys.path[:] = search_path
    return True


def _numbers(value: Any) -> Any:
    """An array, or None for anything else."""
    with contextlib.suppress(Exception):
        plain = to_plain(value)
        if isinstance(plain, np.ndarray) and plain.size <= MAX_ARGUMENT_NUMBERS:
            return plain
    return None


def _companions(frame: FrameType | None, length: int) -> Iterator[Any]:
    """Vectors of whole numbers with an entry for each sample, which the callers hold or have saved."""
    values: list[Any] = []
    while frame and frame.f_code is not _run.__code__:
        values += [*frame.f_locals.values(), *frame.f_globals.values()]
        frame = frame.f_back
    for file in sorted(Path().rglob("*.np[yz]"))[:MAX_COMPANIONS]:
        with contextlib.suppress(Exception):
            saved = np.load(file)
            values += list(saved.values()) if isinstance(saved, Mapping) else [saved]
    for value in {id(value): value for value in values}.values():
        with contextlib.suppress(Exception):
            is_vector = len(value) == length if type(value) is list else value.shape == (length,)
            if is_vector and (vector := _numbers(value)).ndim == 1 and (vector == vector.round()).all():
                yield vector
