"""The process that holds one submission: it loads the code, then answers calls until it is killed."""

from __future__ import annotations

import contextlib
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
from .plain import TooLarge, in_form, to_plain
from .script import Statement
from .substitutes import replaced
from .surroundings import LOAD_OUTPUT_BYTES, print_to, silence, unpack
from .survey import Survey


class TimeIsUp(BaseException):
    pass


def serve_functions(request: dict[str, Any], incoming: IO[bytes], outgoing: IO[bytes], scratch: Path) -> None:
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

    sink = silence(scratch)
    signal.signal(signal.SIGINT, interrupt)
    root = scratch / request["module"]
    unpack(root, request["sources"], request["data"])
    survey = Survey(request["sources"], request["module"], request["functions"], request["upload_of"])
    send(wire.encode(survey.describe()))
    loader = Loader(survey, root, request["forbidden"], guard)
    functions = {name: loader.function(name) for name, homes in survey.homes.items() if len(homes) == 1}
    loader.import_ahead()
    # A script may have made warnings fatal, yet log-sum-exp underflows on purpose.
    np.seterr(all="ignore")
    warnings.simplefilter("ignore")
    output = print_to(sink)
    send(wire.encode({"skipped": loader.skipped[:500]}))

    while True:
        name, arguments, form, sink.allowance, result_bytes, stand_ins = wire.read(incoming, trusted=True)
        if output.closed or sys.stdout is not output:  # a script may have redirected it, or closed it
            output = print_to(sink)
        started = time.process_time()
        try:
            running = True
            with replaced(functions, loader, stand_ins, form) as current:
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
    value = to_plain(function(*in_form(given, form)))
    changed = [
        index
        for index, (before, after) in enumerate(zip(arguments, given))
        if isinstance(before, np.ndarray) and before.tobytes() != after.tobytes()
    ]
    return {"value": value, "changed": changed}
