"""The process that holds one submission: it loads the code, then answers calls until it is killed."""

from __future__ import annotations

import base64
import contextlib
import io
import os
import random
import signal
import sys
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np

from . import wire
from .loader import Loader
from .plain import TooLarge, to_plain
from .script import Statement
from .survey import Survey

LOAD_OUTPUT_BYTES = 20 << 20


class TimeIsUp(BaseException):
    pass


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


def serve(incoming: IO[bytes], outgoing: IO[bytes], scratch: Path) -> None:
    running = False  # student code is running, and may be interrupted

    def send(data: bytes) -> None:
        outgoing.write(data)
        outgoing.flush()

    def interrupt(*_: Any) -> None:
        if running:
            raise TimeIsUp("it ran past the time limit")

    @contextlib.contextmanager
    def guard(path: str, statement: Statement) -> Iterator[bool]:
        nonlocal running
        place = [path, statement.node.lineno]
        simple = statement.is_import or statement.is_definition
        allowed = place not in request["skip"] and (simple or not request["definitions_only"])
        if allowed:
            send(wire.encode({"at": place, "imports": bool(statement.imports)}))
        was_running, running, sink.allowance = running, True, LOAD_OUTPUT_BYTES
        try:
            yield allowed
        finally:
            running = was_running

    sink = _silence(scratch)
    signal.signal(signal.SIGINT, interrupt)
    request = wire.read(incoming, trusted=True)
    root = scratch / request["module"]
    _unpack(root, request["sources"], request["data"])
    survey = Survey(request["sources"], request["module"], request["functions"], request["upload_of"])
    send(wire.encode(survey.describe()))
    loader = Loader(survey, root, request["forbidden"], guard)
    functions = {name: loader.function(name) for name, homes in survey.homes.items() if len(homes) == 1}
    loader.import_ahead()
    # A script may have made warnings fatal, yet log-sum-exp underflows on purpose.
    np.seterr(all="ignore")
    warnings.simplefilter("ignore")
    output = _print_to(sink)
    send(wire.encode({"skipped": loader.skipped[:500]}))

    while True:
        name, arguments, form, sink.allowance, result_bytes, stand_ins = wire.read(incoming, trusted=True)
        if output.closed or sys.stdout is not output:  # a script may have redirected it, or closed it
            output = _print_to(sink)
        started = time.process_time()
        try:
            running = True
            with _replaced(functions, loader, stand_ins, form) as current:
                function = current[name]
                reply = _call(function, arguments, form) if callable(function) else {"failure": function}
            if not output.closed:
                output.flush()
            running = False
        except BaseException as error:
            running = False
            reply = {"failure": loader.describe(error)}
            if isinstance(error, TooLarge):
                reply["failure"]["kind"] = "too_large"
        if sink.allowance < 0:
            reply = {"failure": {"frames": [], **reply.get("failure", {}), "kind": "output", "message": ""}}
        data = wire.encode({**reply, "seconds": time.process_time() - started})
        if len(data) > result_bytes or wire.oversized(data):
            data = wire.encode({"failure": {"kind": "too_large", "message": "", "frames": []}})
        send(data)


def _call(function: Any, arguments: list[Any], form: str) -> dict[str, Any]:
    given = [value.copy() if isinstance(value, np.ndarray) else value for value in arguments]
    value = to_plain(function(*_in_form(given, form)))
    changed = [
        index
        for index, (before, after) in enumerate(zip(arguments, given))
        if isinstance(before, np.ndarray) and before.tobytes() != after.tobytes()
    ]
    return {"value": value, "changed": changed}


def _in_form(value: Any, form: str) -> Any:
    if form == "numpy":
        return value
    if isinstance(value, (list, tuple)):
        return type(value)(_in_form(item, form) for item in value)
    torch = __import__("torch")
    return torch.from_numpy(value).to(getattr(torch, form)) if isinstance(value, np.ndarray) else value


@contextlib.contextmanager
def _replaced(
    functions: dict[str, Any], loader: Loader, stand_ins: Any, form: str
) -> Iterator[dict[str, Any]]:
    """Puts stand-ins wherever the student's modules refer to the functions that they replace."""
    if not stand_ins:
        yield functions
        return
    source, names = stand_ins
    defined: dict[str, Any] = {}
    exec(source, defined)

    def adapted(function: Any) -> Any:
        def call(*arguments: Any, **keywords: Any) -> Any:
            wanted = function.__code__.co_varnames[: function.__code__.co_argcount]
            values = {**dict(zip(wanted, arguments)), **keywords}
            return _in_form(function(*(to_plain(values[name]) for name in wanted)), form)

        return call

    substitutes = {name: adapted(defined[name]) for name in names}
    swaps = [
        (vars(module), alias, name)
        for module in loader.modules.values()
        for alias, value in vars(module).items()
        for name in names
        if name in functions and value is functions[name]
    ]
    try:
        for namespace, alias, name in swaps:
            namespace[alias] = substitutes[name]
        yield {**functions, **substitutes}
    finally:
        for namespace, alias, name in swaps:
            namespace[alias] = functions[name]


def _print_to(sink: Sink) -> IO[str]:
    sys.stdout = sys.stderr = io.TextIOWrapper(io.BufferedWriter(sink), "utf-8", errors="replace")
    return sys.stdout


def _silence(scratch: Path) -> Sink:
    sink = Sink()
    _print_to(sink)
    sys.stdin = io.StringIO("\n" * 100)  # a prompt gets the answer that pressing Enter gives
    sys.argv = ["submission"]
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    os.environ.update(dict.fromkeys(["HOME", "TMPDIR", "MPLCONFIGDIR"], str(scratch)))
    random.seed(0)  # so that a regrade repeats
    np.random.seed(0)
    return sink


def _unpack(root: Path, sources: dict[str, str], data: dict[str, str]) -> None:
    contents = {path: text.encode(errors="replace") for path, text in sources.items()}
    contents.update({path: base64.b64decode(text) for path, text in data.items()})
    for path, content in contents.items():
        with contextlib.suppress(OSError):  # sources are run from memory, so an unwritable name does no harm
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content)


def serve_on_standard_streams(scratch: str) -> None:
    """The entry point on systems that cannot fork safely: macOS and Windows."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    detach_standard_streams(os.open(os.devnull, os.O_RDWR))
    outgoing.write(wire.encode(os.getpid()))
    outgoing.flush()
    serve(incoming, outgoing, Path(scratch))


def detach_standard_streams(null: int) -> None:
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
