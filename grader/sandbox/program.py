"""A submission as the judge sees it: call a function, and get plain data or a failure back."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from grader.intake.submission import Submission
from grader.sandbox.confined import wire
from grader.sandbox.launcher import MIXTURE_LIBRARIES, Client
from grader.sandbox.session import BROKEN, Session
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
        self._session: Session | None = None
        self._load_failure: Failure | None = None
        self._request: dict[str, Any] = {
            "task": "functions",
            "module": module,
            "functions": functions,
            "sources": submission.sources,
            "data": submission.other_files,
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
        if definition and not self._session and not self._load_failure:
            self._load()
        session = self._session
        if self._load_failure or not definition or not session:
            return self._load_failure or Failure("missing")
        started = time.perf_counter()
        try:
            reply = session.exchange(
                [function, arguments, form, *allowance[1:], stand_ins],
                allowance.seconds,
                allowance.result_bytes,
            )
            outcome = _outcome(reply, time.perf_counter() - started)
        except BROKEN as error:
            outcome = self._death(session, error)
        else:
            if verdict := session.watchdog.verdict:
                outcome = Failure(verdict, "", outcome.frames if isinstance(outcome, Failure) else ())
        if isinstance(outcome, Failure) and outcome.kind in LEAVES_PROCESS_UNFIT:
            self._stop()
            if outcome.kind == "timeout":
                return Failure("timeout", f"{allowance.seconds:.0f}", outcome.frames)
        return outcome

    def start_afresh(self) -> None:
        """The next call meets none of the state that earlier ones left."""
        self._stop()

    def _load(self) -> None:
        while not self._session and not self._load_failure:
            if self._budget_seconds < 0:
                self._load_failure = Failure("budget")
                return
            session = self._session = Session(
                self._client, self._modules, self._limits.memory_megabytes, self._budget_seconds
            )
            place = None
            try:
                outline = session.exchange(self._request, self._limits.import_seconds)
                outline["functions"] = {name: Definition(**d) for name, d in outline["functions"].items()}
                outline["documentation"] = [
                    Documentation(function, file, line, _savable(text))
                    for function, file, line, text in outline["documentation"]
                ]
                self.outline = Outline(**outline)
                seconds = self._limits.import_seconds
                for _ in range(MAX_STATEMENTS):
                    message = session.exchange(None, seconds)
                    if session.watchdog.verdict or not isinstance(message, dict):
                        raise EOFError
                    if "skipped" in message:
                        self.skipped = _places(message["skipped"])
                        return
                    place = _places([[*_as_list(message.get("at")), ""]])[0][:2]
                    seconds = (
                        self._limits.import_seconds if message.get("imports") else self._limits.call_seconds
                    )
                raise wire.Unreadable
            except BROKEN as error:
                failure = self._death(session, error)
            skip = self._request["skip"]
            if place is None or place in skip or len(skip) >= 2 * MAX_LOAD_INCIDENTS:
                self._load_failure = failure
            skip.append(place)
            self._request["definitions_only"] = len(skip) >= MAX_LOAD_INCIDENTS

    def _death(self, session: Session, error: Exception) -> Failure:
        failure = Failure(*session.cause_of_death(error))
        self._stop()
        return failure

    def _stop(self) -> None:
        session, self._session = self._session, None
        if session:
            session.stop()
            self._budget_seconds = session.watchdog.budget_seconds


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
    """Refuse what `to_plain` never makes: deep nesting, integers of any size, bytes, odd keys."""
    if depth > 20 or type(value) in (int, bytes):
        raise wire.Unreadable
    if isinstance(value, dict):
        if not all(isinstance(key, int | str) for key in value):
            raise wire.Unreadable
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            _check_form(item, depth + 1)
