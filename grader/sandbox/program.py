"""A submission as the judge sees it: call a function, and get plain data or a failure back."""

import base64
import re
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from grader.errors import GraderError
from grader.intake.submission import Submission
from grader.sandbox.confined import wire
from grader.sandbox.launcher import MIXTURE_LIBRARIES, Client, Process
from grader.sandbox.watchdog import Watchdog
from grader.settings import Limits

MAX_LOAD_INCIDENTS = 3  # after these, only imports and definitions are run
MAX_STATEMENTS = 20_000
REPORTED_KINDS = {"error", "no_module", "library", "refused", "memory", "output", "too_large"}
LEAVES_PROCESS_UNFIT = {"timeout", "died", "memory", "output", "budget"}
# The only names that a submission can make the warm process import.
WARM_MODULES = {
    "scipy.special": r"scipy\.special|from scipy import [\w ,(]{0,80}special",
    "scipy.linalg": r"scipy\.linalg|from scipy import [\w ,(]{0,80}linalg",
    "scipy.stats": r"scipy\.stats|from scipy import [\w ,(]{0,80}stats",
    "torch": r"(?:import|from) torch",
}


class Allowance(NamedTuple):
    seconds: float
    output_bytes: int
    result_bytes: int


class Frame(NamedTuple):
    file: str
    line: int
    function: str


@dataclass(frozen=True)
class Failure:
    kind: str  # one of REPORTED_KINDS or LEAVES_PROCESS_UNFIT, or missing, stub or ambiguous
    message: str = ""
    frames: tuple[Frame, ...] = ()
    is_earlier: bool = False  # it happened on another input, and the call was not risked again


@dataclass(frozen=True, eq=False)
class Returned:
    value: Any
    seconds: float
    changed_arguments: tuple[int, ...]


@dataclass(frozen=True)
class Definition:
    files: list[str]  # more than one is a tie
    line: int
    calls: list[str]
    is_stub: bool


class Documentation(NamedTuple):
    function: str  # empty for a module's docstring
    file: str
    line: int
    text: str


@dataclass
class Outline:
    functions: dict[str, Definition] = field(default_factory=dict)
    syntax_errors: list[tuple[str, int, str]] = field(default_factory=list)
    documentation: list[Documentation] = field(default_factory=list)
    uses_torch: bool = False


def modules_to_warm(submission: Submission) -> list[str]:
    code = "\n".join(submission.sources.values())
    return [module for module, pattern in WARM_MODULES.items() if re.search(pattern, code)]


class Program:
    """Restarts the worker whenever a call leaves it dead or unfit, so that other calls are unaffected."""

    def __init__(
        self, client: Client, submission: Submission, module: str, functions: Sequence[str], limits: Limits
    ) -> None:
        self.outline = Outline()
        self.skipped: list[tuple[str, int, str]] = []  # file, line, and the error if there was one
        self._client, self._limits = client, limits
        self._modules = modules_to_warm(submission)
        self._budget_seconds = limits.submission_seconds
        self._process: Process | None = None
        self._load_failure: Failure | None = None
        self._request: dict[str, Any] = {
            "module": module,
            "functions": functions,
            "sources": submission.sources,
            "data": {path: base64.b64encode(data).decode() for path, data in submission.other_files.items()},
            "upload_of": submission.upload_of,
            "forbidden": MIXTURE_LIBRARIES,
            "skip": [],
            "definitions_only": False,
        }

    def __enter__(self) -> Self:
        try:
            self._load()
        except BaseException:
            self._stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def call(
        self,
        function: str,
        arguments: Sequence[Any],
        form: str,
        allowance: Allowance,
        stand_ins: Sequence[Any] | None = None,
    ) -> Returned | Failure:
        """`form` is "numpy", or the torch dtype in which to pass the arrays.

        `stand_ins` is source text, and the names of the functions in it that replace the student's.
        """
        definition = self.outline.functions.get(function)
        if definition and len(definition.files) > 1:
            return Failure("ambiguous", " and ".join(definition.files))
        if definition and definition.is_stub:
            return Failure("stub", "", (Frame(definition.files[0], definition.line, function),))
        if definition and not self._process and not self._load_failure:
            self._load()
        if self._load_failure or not definition:
            return self._load_failure or Failure("missing")
        started = time.perf_counter()
        try:
            reply = self._exchange(
                [function, arguments, form, *allowance[1:], stand_ins],
                allowance.seconds,
                allowance.result_bytes,
            )
            outcome = _outcome(reply, time.perf_counter() - started)
        except (EOFError, OSError, wire.Unreadable) as error:
            outcome = self._death(error)
        else:
            if verdict := self._watchdog.verdict:
                outcome = Failure(verdict, "", outcome.frames if isinstance(outcome, Failure) else ())
        if isinstance(outcome, Failure) and outcome.kind in LEAVES_PROCESS_UNFIT:
            self._stop()
            if outcome.kind == "timeout":
                return Failure("timeout", f"{allowance.seconds:.0f}", outcome.frames)
        return outcome

    def start_afresh(self) -> None:
        """The next call meets none of the state that earlier ones left."""
        self._stop()

    def _exchange(self, request: Any, seconds: float, most_bytes: int = wire.MAX_ARRAY_BYTES) -> Any:
        assert self._process
        self._watchdog.arm(seconds)
        try:
            if request:
                self._process.outgoing.write(wire.encode(request))
                self._process.outgoing.flush()
            return wire.read(self._process.incoming, most_bytes=most_bytes)
        finally:
            self._watchdog.disarm()

    def _load(self) -> None:
        while not self._process and not self._load_failure:
            if self._budget_seconds < 0:
                self._load_failure = Failure("budget")
                return
            self._spawn()
            place = None
            try:
                outline = self._exchange(self._request, self._limits.import_seconds)
                outline["functions"] = {name: Definition(**d) for name, d in outline["functions"].items()}
                outline["documentation"] = [
                    Documentation(function, file, line, _savable(text))
                    for function, file, line, text in outline["documentation"]
                ]
                self.outline = Outline(**outline)
                seconds = self._limits.import_seconds
                for _ in range(MAX_STATEMENTS):
                    message = self._exchange(None, seconds)
                    if self._watchdog.verdict or not isinstance(message, dict):
                        raise EOFError
                    if "skipped" in message:
                        self.skipped = _places(message["skipped"])
                        return
                    place = _places([[*_as_list(message.get("at")), ""]])[0][:2]
                    seconds = (
                        self._limits.import_seconds if message.get("imports") else self._limits.call_seconds
                    )
                raise wire.Unreadable
            except (EOFError, OSError, wire.Unreadable) as error:
                failure = self._death(error)
            skip = self._request["skip"]
            if place is None or place in skip or len(skip) >= 2 * MAX_LOAD_INCIDENTS:
                self._load_failure = failure
            skip.append(place)
            self._request["definitions_only"] = len(skip) >= MAX_LOAD_INCIDENTS

    def _spawn(self) -> None:
        memory_bytes = self._limits.memory_megabytes << 20
        process = self._client.spawn(self._modules, memory_bytes)
        try:
            self._pid = wire.read(process.incoming)
        except (EOFError, OSError, wire.Unreadable) as error:
            raise GraderError("The sandbox did not start. Check that its Python can import numpy.") from error
        if not isinstance(self._pid, int):
            raise GraderError(f"The sandbox could not be set up: {self._pid}")
        self._process = process
        self._watchdog = Watchdog(self._pid, memory_bytes, self._budget_seconds)

    def _death(self, error: Exception) -> Failure:
        verdict = self._watchdog.verdict
        status = self._stop(want_status=True)
        if verdict:
            return Failure(verdict)
        if isinstance(error, wire.Unreadable):
            return Failure("died", "it sent the grader something that is not a result")
        with suppress(ValueError):
            return Failure("died", f"signal {signal.Signals(-status).name}")
        return Failure("died", f"exit status {status}")

    def _stop(self, want_status: bool = False) -> int:
        process, self._process = self._process, None
        if not process:
            return 0
        self._watchdog.stop()
        self._budget_seconds = self._watchdog.budget_seconds
        try:
            return process.end(self._pid, want_status)
        finally:
            for stream in (process.incoming, process.outgoing):
                with suppress(OSError):
                    stream.close()


def _as_list(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise wire.Unreadable
    return value


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise wire.Unreadable
    return _savable(value[:500])


def _savable(text: str) -> str:
    """Without lone surrogates, which UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()


def _places(rows: Any) -> list[tuple[str, int, str]]:
    places = []
    for row in _as_list(rows)[:500]:
        if len(_as_list(row)) != 3 or type(row[1]) is not int or not 0 <= row[1] < 1 << 31:
            raise wire.Unreadable
        places.append((_text(row[0]), row[1], _text(row[2])))
    return places


def _outcome(reply: Any, wall_seconds: float) -> Returned | Failure:
    """Student code can write any reply that it likes, so nothing in one is taken on trust."""
    match reply:
        case {"failure": {"kind": str(kind), "message": message, "frames": frames}} if kind in REPORTED_KINDS:
            return Failure(kind, _text(message), tuple(Frame(*place) for place in _places(frames)[-12:]))
        case {"value": value, "seconds": float(seconds), "changed": list(changed)} if seconds >= 0:
            _check_form(value)
            indexes = tuple(index for index in changed[:8] if type(index) is int)
            return Returned(value, min(seconds, wall_seconds), indexes)
    raise wire.Unreadable


def _check_form(value: Any, depth: int = 0) -> None:
    """Refuse what `to_plain` never makes: deep nesting, integers of any size, odd keys."""
    if depth > 20 or type(value) is int:
        raise wire.Unreadable
    if isinstance(value, dict):
        if not all(isinstance(key, int | str) for key in value):
            raise wire.Unreadable
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            _check_form(item, depth + 1)
