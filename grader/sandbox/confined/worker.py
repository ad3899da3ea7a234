"""The process that holds one submission: it loads the code, then answers calls until it is killed."""

from __future__ import annotations

import contextlib
import inspect
import signal
import sys
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from . import wire
from .loader import Loader
from .plain import in_form, to_plain
from .script import Statement
from .substitutes import replaced
from .surroundings import LOAD_OUTPUT_BYTES, hide_figures, print_to, silence, unpack
from .survey import Survey

MAX_REPORTED = 500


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
    unpack(root, request["sources"], request.pop("data"), request["withheld"])
    survey = Survey(request, root)
    send(wire.encode(survey.describe()))
    loader = Loader(survey, root, request["forbidden"], guard)
    functions = {name: loader.function(name) for name, homes in survey.homes.items() if len(homes) == 1}
    keywords = {name: _keywords(function, request["arguments"][name]) for name, function in functions.items()}
    loader.import_ahead()
    hide_figures()
    # A script may have made warnings fatal, yet log-sum-exp underflows on purpose.
    np.seterr(all="ignore")
    warnings.simplefilter("ignore")
    output = print_to(sink)
    by_keyword = {name: _given_by_keyword(keywords[name], request["arguments"][name]) for name in functions}
    send(wire.encode({**_loading_report(loader), "keywords": by_keyword}))

    while True:
        name, arguments, form, sink.allowance, result_bytes, stand_ins = wire.read(incoming, trusted=True)
        if output.closed or sys.stdout is not output:  # a script may have redirected it, or closed it
            output = print_to(sink)
        started = time.process_time()
        try:
            running = True
            with replaced(functions, loader, stand_ins, form) as current:
                function = current[name]
                if not callable(function):
                    reply = {"failure": function}
                elif function is functions.get(name):
                    reply = _call(function, arguments, form, keywords[name])
                else:
                    reply = _call(function, arguments, form, None)
            if not output.closed:
                output.flush()
            running = False
        except BaseException as error:
            running = False
            reply = {"failure": loader.describe(error, name)}
        if sink.allowance < 0:
            reply = {"failure": {"frames": [], **reply.get("failure", {}), "kind": "output", "message": ""}}
        data = wire.encode({**reply, "seconds": time.process_time() - started})
        if len(data) > result_bytes or wire.oversized(data):
            data = wire.encode({"failure": {"kind": "too_large", "message": "", "frames": []}})
        send(data)


def _loading_report(loader: Loader) -> dict[str, Any]:
    def row(statement: Statement, text: str = "") -> list[Any]:
        return [statement.script.path, statement.node.lineno, text]

    def wording(cause: dict[str, Any]) -> str:
        return {
            "no_module": "the module {} is neither installed nor among the files",
            "withheld": "the grader did not pass on the file {}",
            "too_new": "it uses {}",
        }.get(cause["kind"], "{}").format(cause["message"])

    doubtful = [
        row(statement, function)
        for statement in loader.doubtful
        for function, needed in loader.survey.needed_by.items()
        if statement in needed
    ]
    report = {
        "left_out": [row(statement) for statement in loader.left_out if not statement.is_import],
        "failed": [row(statement, wording(cause)) for statement, cause in loader.failed.items()],
        "doubtful": doubtful,
    }
    return {name: rows[:MAX_REPORTED] for name, rows in report.items()}


class Keywords(NamedTuple):
    """How to call a function that takes some of its arguments by keyword only."""

    positional: int
    names: list[str]


def _keywords(function: Any, usual_names: list[str]) -> Keywords | None:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except Exception:
        return None
    by_keyword = [parameter for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY]
    if not by_keyword or any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters):
        return None
    positional = sum(parameter.kind <= parameter.POSITIONAL_OR_KEYWORD for parameter in parameters)
    # A keyword with the usual name gets that argument. The others take what is left, required ones first.
    own_names = [parameter.name for parameter in by_keyword]
    positional = min([positional, *(i for i, name in enumerate(usual_names) if name in own_names)])
    by_keyword.sort(key=lambda parameter: parameter.default is not parameter.empty)
    spare = [parameter.name for parameter in by_keyword if parameter.name not in usual_names]
    names = []
    for name in usual_names[positional:]:
        if name in own_names:
            names.append(name)
        elif spare:
            names.append(spare.pop(0))
    return Keywords(positional, names + spare)


def _given_by_keyword(keywords: Keywords | None, arguments: list[Any]) -> list[str]:
    if not keywords or len(arguments) > keywords.positional + len(keywords.names):
        return []
    return keywords.names[: len(arguments[keywords.positional :])]


def _call(function: Any, arguments: list[Any], form: str, keywords: Keywords | None) -> dict[str, Any]:
    given = [value.copy() if isinstance(value, np.ndarray) else value for value in arguments]
    values = in_form(given, form)
    named = {}
    if keywords and (names := _given_by_keyword(keywords, values)):
        named = dict(zip(names, values[keywords.positional :]))
        values = values[: keywords.positional]
    value = to_plain(function(*values, **named))
    changed = [
        index
        for index, (before, after) in enumerate(zip(arguments, given))
        if isinstance(before, np.ndarray) and before.tobytes() != after.tobytes()
    ]
    return {"value": value, "changed": changed}
