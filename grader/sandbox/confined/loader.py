"""Imports a submission one top-level statement at a time.

A script's experiments are left out, and a statement that fails costs only the names that it binds.
"""

from __future__ import annotations
import __future__

import ast
import builtins
import contextlib
import importlib
import importlib.util
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from .script import Script, Statement, plain_stem
from .survey import Survey

PLOTTING_PACKAGES = ("matplotlib", "mpl_toolkits", "seaborn", "tkinter")
SCRIPT_ONLY_NAMES = {"input", "exit", "quit", "_exit", "show", "savefig", "sleep"}
REFUSED_IN = re.compile(r"/(multiprocessing|joblib)/|/(threading|shutil)\.py$")  # harmless, but not allowed


class Forbidden(ImportError):
    """An import of a library that would do the student's work."""


class Loader:
    def __init__(
        self,
        survey: Survey,
        root: Path,
        forbidden: list[str],
        guard: Callable[[str, Statement], contextlib.AbstractContextManager[bool]],
    ) -> None:
        """`guard` surrounds each statement, and yields whether it may run."""
        self.survey, self.root, self.forbidden, self.guard = survey, root, forbidden, guard
        self.skipped: list[list[Any]] = []
        self.modules: dict[str, ModuleType] = {}
        self.causes: dict[str, dict[str, Any]] = {}  # why a top-level name is missing
        self.experiment_names = self._experiment_names()
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def _experiment_names(self) -> set[str]:
        names = SCRIPT_ONLY_NAMES | set(self.survey.functions)
        for statement in self.survey.statements:
            if _imports_plotting(statement):
                names |= statement.binds
        definitions = [statement for statement in self.survey.statements if statement.is_definition]
        # A helper that sets a style and a default dtype is set-up, though it mentions pyplot.
        definitions = [s for s in definitions if "set_default_dtype" not in s.attributes]
        while more := [s for s in definitions if (s.reads | s.attributes) & names and not s.binds <= names]:
            names = names.union(*(statement.binds for statement in more))
        return names

    def function(self, name: str) -> Any:
        """The function, or a dict that describes why it is not there."""
        home = self.survey.homes[name][0]
        try:
            found = getattr(self.modules.get(home.path) or self._import(home), name)
        except BaseException as error:
            return self.causes.get(name) or self.describe(error)
        return found if callable(found) else self.describe(TypeError(f"{name} is not a function"))

    def import_ahead(self) -> None:
        """Import what function bodies import, so that a first call is not charged for it."""
        for statement in self.survey.needed:
            if statement.is_definition and statement.imports:
                with contextlib.suppress(BaseException), self.guard("", statement) as allowed:
                    for name in sorted(statement.imports) if allowed else []:
                        with contextlib.suppress(Exception):
                            importlib.import_module(name)
        if "matplotlib.pyplot" in sys.modules:
            # Nobody will see these figures, and their folders may not have been handed in.
            pyplot = sys.modules["matplotlib.pyplot"]
            for owner, name in [
                (pyplot, "pause"),
                (pyplot, "savefig"),
                (pyplot.Figure, "savefig"),
                (pyplot.matplotlib, "use"),
            ]:
                setattr(owner, name, lambda *_, **__: None)

    def _import(self, script: Script) -> ModuleType:
        file = self.root / script.path
        folders = [folder for folder in file.parents if folder.is_relative_to(self.root.parent)]
        sys.path[:0] = map(str, folders)
        os.chdir(file.parent)
        depth = max((len(name) - len(name.lstrip(".")) for name in script.imports), default=0)
        if file.stem == "__init__" or any(name.startswith(file.parent.name + ".") for name in script.imports):
            depth = max(depth, 1)
        # `from lab6 import x` beside a lab6.py means that file, even in a folder called lab6.
        sibling = file.with_name(file.parent.name + ".py")
        relative = any(name.startswith(".") for name in script.imports)
        if depth and file.suffix == ".py" and (relative or sibling == file or not sibling.exists()):
            base = folders[min(depth, len(folders) - 1)]
            sys.path.insert(0, str(base))
            parts = [part for part in file.relative_to(base).with_suffix("").parts if part != "__init__"]
            top = base / parts[0]
            if parts[0] not in sys.modules and not (top / "__init__.py").exists():
                # Without __init__.py the folder would lose to a module of the same name inside it.
                sys.modules[parts[0]] = ModuleType(parts[0])
                sys.modules[parts[0]].__path__ = [str(top)]
            return importlib.import_module(".".join(parts))
        name = file.stem if file.stem not in sys.modules else f"submitted_{len(self.modules)}"
        module = sys.modules[name] = importlib.util.module_from_spec(self._spec(name, file))
        self.execute(script, module)
        return module

    def _spec(self, name: str, file: Path) -> ModuleSpec:
        script = self.survey.script(file.relative_to(self.root).as_posix())
        execute = self.execute

        class ByStatement(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                execute(script, module)

        spec = importlib.util.spec_from_file_location(name, file, loader=ByStatement(name, str(file)))
        assert spec
        return spec

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name in self.forbidden:
            raise Forbidden(f"it imports {name}", name=name)
        spec = PathFinder.find_spec(name, path)
        if spec:
            file = Path(os.path.abspath(spec.origin or ""))  # sys.path may hold `..`
            is_own = (
                file.is_relative_to(self.root)
                and file.relative_to(self.root).as_posix() in self.survey.sources
            )
            return self._spec(name, file) if is_own else spec
        if path is not None and not any(Path(entry).is_relative_to(self.root) for entry in path):
            return None
        # An upload may have renamed the file (`em (1).py`) or flattened its folder.
        stem = plain_stem(name.rpartition(".")[2])
        alike = [file for file in self.survey.sources if file.endswith(".py") and plain_stem(file) == stem]
        return self._spec(name, self.root / alike[0]) if len(alike) == 1 else None

    def execute(self, script: Script, module: ModuleType) -> None:
        self.modules[script.path] = module
        namespace = vars(module)
        for name, (line, message) in script.broken.items():
            self.causes[name] = {"kind": "error", "message": message, "frames": [[script.path, line, name]]}
        flags = 0
        left_out: set[str] = set()
        undefined = script.definitions.keys() & set(self.survey.functions)
        in_epilogue = False  # the experiments have begun, after the last of the lab's functions
        for statement in script.statements:
            node = statement.node
            undefined -= statement.binds
            is_script = statement.has_call and not statement.is_definition
            in_epilogue |= is_script and not undefined and bool(statement.reads & set(self.survey.functions))
            # An experiment's `RIDGE = 0` or `range = ...` is no part of the functions above it.
            is_override = (
                in_epilogue
                and not statement.is_definition
                and not statement.is_import
                and any(
                    name in namespace or hasattr(builtins, name)
                    for name in statement.binds | statement.changes
                )
            )
            if "__future__.annotations" in statement.imports:
                flags = __future__.annotations.compiler_flag
            if is_override or self._is_experiment(statement, left_out):
                left_out |= statement.binds
                if not statement.is_import:
                    self.skipped.append([script.path, node.lineno, ""])
                continue
            defined = {name: namespace[name] for name in script.definitions.keys() & namespace.keys()}
            try:
                with self.guard(script.path, statement) as allowed:
                    if not allowed:
                        raise RuntimeError("this statement hung or ended the process")
                    code = compile(ast.Module([node], []), str(self.root / script.path), "exec", flags, True)
                    exec(code, namespace)
            except BaseException as error:
                cause = self.describe(error)
                cause["frames"] = cause["frames"] or [[script.path, node.lineno, "<module>"]]
                self.causes.update(dict.fromkeys(statement.binds, cause))
                self.skipped.append([script.path, node.lineno, cause["message"]])
            # A script may reuse a function's name for a result, as in `mdl = []`.
            namespace.update(
                {name: old for name, old in defined.items() if not callable(namespace.get(name))}
            )

    def _is_experiment(self, statement: Statement, left_out: set[str]) -> bool:
        if statement in self.survey.needed or "*" in statement.binds:
            return False
        if statement.is_import:
            return _imports_plotting(statement)
        if statement.reads & left_out:
            return True
        mentioned = statement.reads | statement.attributes
        return not statement.is_definition and statement.has_call and bool(mentioned & self.experiment_names)

    def describe(self, error: BaseException) -> dict[str, Any]:
        """An exception as plain data, traced back to the failed import or definition that led to it."""
        try:
            text = str(error)[:400].replace(f"{self.root}{os.sep}", "")
        except BaseException:
            text = ""
        if isinstance(error, (NameError, ImportError, AttributeError)):
            missing = re.search(r"(?:name|module .* has no attribute) '(\w+)'", text)
            cause = missing and (self.causes.get(missing[1]) or self.causes.get("*"))
            if cause:
                return dict(cause)
        kind, message = "error", f"{type(error).__name__}: {text}".rstrip(": ")
        if isinstance(error, Forbidden):
            kind, message = "library", text
        elif isinstance(error, ModuleNotFoundError):
            kind, message = "no_module", error.name or text
        elif isinstance(error, PermissionError) and (package := re.search(r"-packages/(\w+)", text)):
            kind, message = "no_module", package[1]  # installed where the sandbox cannot read it
        elif isinstance(error, (PermissionError, RuntimeError)) and REFUSED_IN.search(_innermost_file(error)):
            kind = "refused"
        elif isinstance(error, MemoryError) or "can't allocate memory" in text:
            kind = "memory"
        return {"kind": kind, "message": message, "frames": list(self._own_frames(error))[-12:]}

    def _own_frames(self, error: BaseException) -> Iterator[list[Any]]:
        for frame, line in traceback.walk_tb(error.__traceback__):
            file = Path(frame.f_code.co_filename)
            if file.is_relative_to(self.root):
                yield [file.relative_to(self.root).as_posix(), line, frame.f_code.co_name]


def _innermost_file(error: BaseException) -> str:
    return [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)][-1]


def _imports_plotting(statement: Statement) -> bool:
    return statement.is_import and all(name.startswith(PLOTTING_PACKAGES) for name in statement.imports)
