"""What student code finds around it: its files, and standard streams that lead nowhere."""

from __future__ import annotations

import contextlib
import io
import os
import random
import sys
import warnings
from pathlib import Path
from typing import IO, Any

import numpy as np

LOAD_OUTPUT_BYTES = 20 << 20


class TooMuchOutput(BaseException):
    pass


class Sink(io.RawIOBase):
    """Standard output for student code: discarded, and counted."""

    allowance = LOAD_OUTPUT_BYTES

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """It outlives each stream that is put over it."""

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        was_within = self.allowance >= 0
        self.allowance -= len(data)
        if was_within and self.allowance < 0:
            raise TooMuchOutput
        return len(data)


def print_to(sink: Sink) -> IO[str]:
    sys.stdout = sys.stderr = io.TextIOWrapper(io.BufferedWriter(sink), "utf-8", errors="replace")
    return sys.stdout


def silence(scratch: Path) -> Sink:
    sink = Sink()
    print_to(sink)
    sys.stdin = io.StringIO("\n" * 100)  # a prompt gets the answer that pressing Enter gives
    sys.argv = ["submission"]
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    os.environ.update(dict.fromkeys(["HOME", "TMPDIR", "MPLCONFIGDIR"], str(scratch)))
    random.seed(0)  # so that a regrade repeats
    np.random.seed(0)
    return sink


def unpack(root: Path, sources: dict[str, str], data: dict[str, bytes]) -> None:
    contents = {path: text.encode(errors="replace") for path, text in sources.items()}
    contents.update(data)
    for path, content in contents.items():
        with contextlib.suppress(OSError):  # sources are run from memory, so an unwritable name does no harm
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content)
