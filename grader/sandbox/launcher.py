"""Starts worker processes: by fork from a warm process on Linux, afresh elsewhere."""

import importlib.util
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

import psutil

from grader.errors import GraderError
from grader.installation import is_student_kit
from grader.lab.identity import SOLVING_LIBRARIES

# Unreadable to student code, like the libraries that would do the lab for a student.
OWN_PACKAGES = ["reference", "grader", "specs", "student_template"]
# What an interpreter may need to start, to find the user's packages and to compute rightly. None is a secret.
INHERITED_VARIABLES = [
    "HOME",
    "LD_LIBRARY_PATH",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "PYTHONNOUSERSITE",
    "PYTHONUSERBASE",
]
if sys.platform == "win32":  # it finds DLLs by PATH, and the user's packages by APPDATA
    INHERITED_VARIABLES += ["APPDATA", "PATH", "PROCESSOR_ARCHITECTURE", "SYSTEMROOT", "USERNAME", "WINDIR"]
WORKER_VARIABLES = {
    "PATH": os.defpath,
    "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MKL_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # glibc would hand numpy's temporaries back to the kernel, and fault them in again, at every iteration.
    "MALLOC_TRIM_THRESHOLD_": str(32 << 20),
    "MALLOC_MMAP_THRESHOLD_": str(4 << 20),
    "MALLOC_ARENA_MAX": "1",  # an arena for each thread would use up the address space
}
if is_student_kit():
    WORKER_VARIABLES["GRADER_MATPLOTLIB_IS_OPTIONAL"] = "1"
WAY_TO_A_SANDBOX = {
    "linux": "Use Linux 5.13+ with Landlock and libseccomp2, or run as root in a Linux container",
    "win32": "Run `wsl --install`, and install and run the grader in the Ubuntu that it gives you",
    "darwin": "Install and run the grader in a Linux container, such as Docker's python:3.12",
}


class Process(NamedTuple):
    incoming: IO[bytes]  # the worker's first message is its process id
    outgoing: IO[bytes]
    end: Callable[[int, bool], int]  # given the id, and whether the exit status is wanted


def find_interpreter(name: str | None) -> str | None:
    if not name:
        return None
    found = shutil.which(name)
    if not found:
        raise GraderError(f"--python: {name} is not a program that can be run on {socket.gethostname()}.")
    # Not resolved: a virtual environment's python is a link, and following it would leave the environment.
    return os.path.abspath(found)


def _start(python: str, module: str, function: str, argument: str, **options: Any) -> subprocess.Popen[bytes]:
    """Calls a function of `confined` in a new interpreter, which keeps no path to the rest of the grader."""
    statements = [
        "import gc, sys",
        "gc.set_threshold(20_000)",
        f"sys.path[0] = {str(Path(__file__).parent)!r}",
        f"from confined import {module}",
        "del sys.path[0]",
        f"{module}.{function}(sys.argv[1])",
    ]
    inherited = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
    try:
        return subprocess.Popen(
            [python, "-c", "; ".join(statements), argument],
            env=WORKER_VARIABLES | inherited,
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
                status = child.wait()
                if pid != child.pid:  # Windows starts a virtual environment's Python through a launcher
                    _wait_for_exit(pid)
                return status

        return Process(child.stdout, child.stdin, end)


def _wait_for_exit(pid: int) -> None:
    """Until then, Windows will not remove the folder that the process works in."""
    with suppress(psutil.Error):
        psutil.Process(pid).wait(timeout=5)


Client = ForkClient | FreshClient


class Sandbox:
    """Owns the warm process. It starts at once and warms up while the caller does other work."""

    def __init__(
        self, python: str | None = None, confine: bool = True, kept_jail: Path | None = None
    ) -> None:
        """`kept_jail` is where to keep a chroot between runs, for an environment that never changes."""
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
                "hidden": [*OWN_PACKAGES, *SOLVING_LIBRARIES],
                "bindings": {spec.name: spec.origin for spec in specs if spec},
                "confine": confine,
                "kept_jail": str(kept_jail) if kept_jail else None,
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

    def wait_until_ready(self) -> None:
        """An interpreter that cannot start is reported here, with its reason."""
        _ = self.layers

    def warm_up(self, modules: Iterable[str]) -> None:
        with suppress(GraderError):  # if the warm process did not start, `layers` tells why
            self.client.preload(modules)

    def require_confinement(self) -> None:
        if len(self.layers) < 2:  # one for files, and seccomp for the rest
            way = WAY_TO_A_SANDBOX.get(sys.platform, WAY_TO_A_SANDBOX["linux"])
            raise GraderError(
                f"This system cannot confine student code. {way}; "
                "or pass --no-sandbox if you trust every submission."
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._warm:
            self._warm.communicate(b"\n")
        if self._documents:
            self._documents.__exit__()
