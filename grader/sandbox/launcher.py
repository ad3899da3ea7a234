"""Starts worker processes: by fork from a warm process on Linux, afresh elsewhere."""

import importlib.util
import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

from grader.errors import GraderError

# Unreadable to student code: the grader's own packages, and those that would do the lab for a student.
MIXTURE_LIBRARIES = ["sklearn.mixture", "gmcluster", "pomegranate", "pygmmis", "gmr", "pycave"]
OWN_PACKAGES = ["reference", "grader", "student_template"]
# What an interpreter may need in order to start and to compute rightly. None of it is a secret.
INHERITED_VARIABLES = ["LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "SYSTEMROOT"]
SINGLE_THREADED = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Process(NamedTuple):
    incoming: IO[bytes]  # the worker's first message is its process id
    outgoing: IO[bytes]
    end: Callable[[int, bool], int]  # given the id, and whether the exit status is wanted


def _start(python: str, module: str, function: str, argument: str, **options: Any) -> subprocess.Popen[bytes]:
    program = (
        f"import gc, sys; gc.set_threshold(20_000); sys.path[0] = {str(Path(__file__).parent)!r}; from "
        f"confined import {module};"
        f"del sys.path[0]; {module}.{function}(sys.argv[1])"
    )
    inherited = INHERITED_VARIABLES + (["PATH"] if os.name == "nt" else [])  # Windows finds DLLs by PATH
    environment = {"PATH": os.defpath, "MPLBACKEND": "Agg", "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    # glibc would hand numpy's temporaries back to the kernel, and fault them in again, at every iteration.
    environment |= {"MALLOC_TRIM_THRESHOLD_": str(32 << 20), "MALLOC_MMAP_THRESHOLD_": str(4 << 20)}
    environment["MALLOC_ARENA_MAX"] = "1"  # an arena for each thread would use up the address space
    environment |= SINGLE_THREADED | {name: os.environ[name] for name in inherited if name in os.environ}
    try:
        return subprocess.Popen(
            [python, "-c", program, argument],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            **options,
        )
    except OSError as error:
        raise GraderError(f"Cannot run {python}: {error.strerror}.") from error


class ForkClient(NamedTuple):
    """The way to a warm process. It can be sent to other processes on this machine."""

    address: str
    documents_address: str  # of a warm process of the grader's own interpreter, which has pdfium

    def for_documents(self) -> "ForkClient":
        return ForkClient(self.documents_address, self.documents_address)

    def _request(self, **request: Any) -> socket.socket:
        from grader.sandbox.confined import wire  # late, so that numpy loads while the warm process starts

        connection = socket.socket(socket.AF_UNIX)
        try:
            connection.connect(self.address)
            connection.sendall(wire.encode(request))
        except OSError as error:
            connection.close()
            raise GraderError("The sandbox has stopped. Run the command again.") from error
        return connection

    def preload(self, modules: Iterable[str]) -> None:
        self._request(preload=list(modules)).close()

    def spawn(self, modules: Iterable[str], memory_bytes: int) -> Process:
        with self._request(preload=list(modules), memory_bytes=memory_bytes) as connection:
            return Process(connection.makefile("rb"), connection.makefile("wb"), self._end)

    def _end(self, pid: int, want_status: bool) -> int:
        from grader.sandbox.confined import wire

        with self._request(reap=pid) as connection, connection.makefile("rb") as stream:
            return int(wire.read(stream)) if want_status else 0


class FreshClient(NamedTuple):
    """Starts an interpreter per submission, with limits but no confinement."""

    python: str

    def for_documents(self) -> "FreshClient":
        return FreshClient(sys.executable)

    def preload(self, modules: Iterable[str]) -> None:
        """Nothing outlives a submission here, so there is nothing to warm."""

    def spawn(self, modules: Iterable[str], memory_bytes: int) -> Process:
        scratch = tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True)
        folder = os.path.realpath(scratch.name)
        child = _start(self.python, "tasks", "serve_on_standard_streams", folder, cwd=folder)
        assert child.stdin and child.stdout

        def end(pid: int, want_status: bool) -> int:
            child.kill()
            with scratch:
                return child.wait()

        return Process(child.stdout, child.stdin, end)


Client = ForkClient | FreshClient


class Sandbox:
    """Owns the warm process. It starts at once and warms up while the caller does other work."""

    def __init__(self, python: str | None = None, confine: bool = True) -> None:
        self.python = python or sys.executable
        self._warm: subprocess.Popen[bytes] | None = None
        self._documents: Sandbox | None = None
        self.client: Client = FreshClient(self.python)
        if sys.platform != "linux":
            return
        self.address: str = f"\0grader-{secrets.token_hex(16)}"
        if self.python != sys.executable:
            self._documents = Sandbox(None, confine)
        self.client = ForkClient(self.address, (self._documents or self).address)
        specs = [importlib.util.find_spec(name) for name in ("landlock", "pyseccomp")]
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(self.address)
            listener.listen(1024)
            options = {
                "listener": listener.fileno(),
                "temporary": os.path.realpath(tempfile.gettempdir()),
                "hidden": [*OWN_PACKAGES, "specs", *MIXTURE_LIBRARIES],
                "bindings": {spec.name: spec.origin for spec in specs if spec},
                "confine": confine,
            }
            self._warm = _start(
                self.python,
                "warm",
                "main",
                json.dumps(options),
                cwd="/",
                pass_fds=[listener.fileno()],
                stderr=subprocess.STDOUT,
            )

    @cached_property
    def layers(self) -> list[str]:
        """The kinds of confinement in force. Waits for the warm process."""
        if not self._warm or not self._warm.stdout:
            return []
        last_words = "it printed nothing"
        for line in self._warm.stdout:
            with suppress(ValueError):
                if isinstance(layers := json.loads(line), list):
                    return layers
            last_words = line.decode(errors="replace").strip()
        raise GraderError(
            f"{self.python} cannot run student code ({last_words}). It needs Python 3.9+ and numpy."
        )

    def warm_up(self, modules: Iterable[str]) -> None:
        with suppress(GraderError):  # if the warm process did not start, `layers` tells why
            self.client.preload(modules)

    def require_confinement(self) -> None:
        if len(self.layers) < 2:
            raise GraderError(
                "This system cannot confine student code. Use Linux 5.13+ with Landlock and libseccomp2, "
                "or run as root in a Linux container; or pass --no-sandbox if you trust every submission."
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._warm:
            self._warm.communicate(b"\n")
        if self._documents:
            self._documents.__exit__()
