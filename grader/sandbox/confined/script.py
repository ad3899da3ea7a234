"""One source file, read as top-level statements and the names that each binds and uses."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any

FUNCTION_NODES = (ast.FunctionDef, ast.AsyncFunctionDef)
STATEMENT_START = re.compile(r"(?![\s#)\]}]|(else|elif|except|finally)\b|$)")
MAX_SYNTAX_ERRORS = 30


def plain_stem(path: str) -> str:
    """`Lab_6 (1).py` and `lab6/__init__.py` are both `lab6`."""
    file = PurePosixPath(path)
    stem = file.parent.name if file.stem == "__init__" else file.stem
    stem = re.sub(r"^\d+-\d+ - .* - |^.*?_\d{3,}_\d{3,}_", "", stem)  # the prefix of an LMS download
    return re.sub(r"\s*\(\d+\)$|(?<=\w{2})(?<!lab)-\d$|[ _-]", "", stem.lower())


class Statement:
    def __init__(self, node: ast.stmt, local_stems: set[str]) -> None:
        self.node = node
        self.is_definition = isinstance(node, (*FUNCTION_NODES, ast.ClassDef))
        self.is_import = isinstance(node, (ast.Import, ast.ImportFrom))
        self.binds: set[str] = set()
        self.changes: set[str] = set()  # objects that it may alter: table[0] = 1, table.append(1)
        self.reads: set[str] = set()  # module-level names, those read by function bodies included
        self.attributes: set[str] = set()
        self.imports: set[str] = set()
        self.sets_globals: set[str] = set()
        self.has_call = False
        self._local_stems = local_stems
        self._scan([node], self.binds, self.reads, top=True)

    def _scan(self, pending: list[Any], stores: set[str], loads: set[str], top: bool) -> None:
        while pending:
            node = pending.pop()
            kind = type(node)
            if kind is ast.Name:
                (loads if type(node.ctx) is ast.Load else stores).add(node.id)
                continue
            if kind is ast.Constant:
                continue
            if kind is ast.Attribute or kind is ast.Subscript:
                if kind is ast.Attribute:
                    self.attributes.add(node.attr)
                    if type(node.value) is ast.Name and plain_stem(node.value.id) in self._local_stems:
                        loads.add(node.attr)
                if top and type(node.ctx) is ast.Store:
                    self.changes.update(_root_name(node))
            elif kind is ast.Call:
                self.has_call = True
                if top and type(node.func) is ast.Attribute:
                    self.changes.update(_root_name(node.func))
            elif kind is ast.arg:
                stores.add(node.arg)
            elif kind is ast.Global:
                self.sets_globals.update(node.names)
            elif kind is ast.Import or kind is ast.ImportFrom:
                self._scan_import(node, stores, loads)
            elif kind in SCOPES:
                self._scan_scope(node, stores, loads)
                continue
            for field in node._fields:
                child = getattr(node, field, None)
                if type(child) is list:
                    pending.extend(item for item in child if isinstance(item, ast.AST))
                elif field not in ("ctx", "op") and isinstance(child, ast.AST):
                    pending.append(child)

    def _scan_scope(self, node: Any, stores: set[str], loads: set[str]) -> None:
        if hasattr(node, "name"):
            stores.add(node.name)
        inner_stores: set[str] = set()
        inner_loads: set[str] = set()
        self._scan(list(ast.iter_child_nodes(node)), inner_stores, inner_loads, top=False)
        # A class body hides no name from its methods, and `eps=eps` reads the outer name.
        if isinstance(node, ast.ClassDef):
            inner_stores.clear()
        elif hasattr(node, "args"):
            defaults = [value for value in node.args.defaults + node.args.kw_defaults if value]
            self._scan(defaults, set(), loads, top=False)
        loads.update(inner_loads - (inner_stores - self.sets_globals))

    def _scan_import(self, node: Any, stores: set[str], loads: set[str]) -> None:
        for alias in node.names:
            stores.add(alias.asname or alias.name.partition(".")[0])
            if isinstance(node, ast.Import):
                self.imports.add(alias.name)
            else:
                self.imports.add("." * node.level + f"{node.module or ''}.{alias.name}".lstrip("."))
                loads.add(alias.name)


SCOPES = {
    *FUNCTION_NODES,
    ast.ClassDef,
    ast.Lambda,
    ast.ListComp,
    ast.SetComp,
    ast.DictComp,
    ast.GeneratorExp,
}


def _root_name(node: ast.expr) -> list[str]:
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []


class Script:
    def __init__(self, path: str, text: str, local_stems: set[str]) -> None:
        self.path = path
        self.syntax_errors: list[tuple[int, str]] = []
        self.broken: dict[str, tuple[int, str]] = {}  # definitions lost to a syntax error
        nodes = [part for node in self._parse(text.split("\n")) for part in _one_import_each(node)]
        self.statements = [Statement(node, local_stems) for node in nodes if not _is_main_guard(node)]
        # What a main guard defines or imports is there whenever the student runs the file.
        bound = set().union(*(statement.binds for statement in self.statements))
        for guard in filter(_is_main_guard, nodes):
            for node in getattr(guard, "body"):  # noqa: B009 (the filter does not narrow the type)
                if isinstance(node, (*FUNCTION_NODES, ast.Import, ast.ImportFrom)) or _is_constant(node):
                    statement = Statement(node, local_stems)
                    if not statement.binds & bound:
                        self.statements.append(statement)

        self.definitions = {getattr(s.node, "name", ""): s for s in self.statements if s.is_definition}
        imported = set().union(*(s.binds for s in self.statements if s.is_import))
        self.imports = set().union(*(statement.imports for statement in self.statements))
        for statement in self.statements:
            statement.changes -= imported
            if not statement.is_definition:
                # `mdl = mdl(...)` does not define mdl, and `setup()` binds what setup declares global.
                statement.binds -= self.definitions.keys()
                for name in statement.reads & self.definitions.keys():
                    statement.binds |= self.definitions[name].sets_globals

    def _parse(self, lines: list[str]) -> list[ast.stmt]:
        """Parse what can be parsed: a syntax error costs only the top-level statement that holds it."""
        for _ in range(MAX_SYNTAX_ERRORS):
            try:
                return ast.parse("\n".join(lines)).body
            except SyntaxError as error:
                line = min(max(error.lineno or 1, 1), len(lines))
                problem = (line, f"{type(error).__name__}: {error.msg}")
                # This error is reported on the line after the one that lacks a body.
                inside = line - 2 if "expected an indented block" in error.msg else line - 1
            except (ValueError, RecursionError, MemoryError) as error:
                problem = (1, f"The file cannot be parsed: {error}")
                self.syntax_errors.append(problem)
                break
            self.syntax_errors.append(problem)
            starts = _statement_starts(lines)
            first = max((n for n in starts if n <= inside), default=0)
            end = min((n for n in starts if n > max(inside, first)), default=len(lines))
            self._drop(lines, first, end, problem)
        self._drop(lines, 0, len(lines), self.syntax_errors[0])
        return []

    def _drop(self, lines: list[str], first: int, end: int, problem: tuple[int, str]) -> None:
        dropped = "\n".join(lines[first:end])
        for match in re.finditer(r"^ ?(?:def|class)\s+(\w+)|^(\w+)\s*=", dropped, re.MULTILINE):
            self.broken[match[1] or match[2]] = problem
        lines[first:end] = [""] * (end - first)


def _statement_starts(lines: list[str]) -> list[int]:
    """A guess, for text that does not parse: lines at the margin, outside long strings."""
    starts, in_string = [], False
    for number, line in enumerate(lines):
        if re.match(r"(def|class) \w+[(:]", line) or (not in_string and STATEMENT_START.match(line)):
            starts.append(number)
            in_string = False
        in_string ^= bool((line.count('"""') + line.count("'''")) % 2)
    return starts


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    """In `import seaborn, numpy`, a missing seaborn should not cost numpy."""
    if not isinstance(node, ast.Import):
        return [node]
    return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]


def _is_constant(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)


def _is_main_guard(node: ast.stmt) -> bool:
    return (
        isinstance(node, ast.If)
        and not node.orelse
        and bool(re.fullmatch(r"__name__ == '__main__'|'__main__' == __name__", ast.unparse(node.test)))
    )


def needed_for(names: Iterable[str], statements: list[Statement]) -> list[Statement]:
    """The statements that the names depend on, in their order."""
    providers: dict[str, list[Statement]] = {}
    for statement in statements:
        for name in statement.binds | statement.changes:
            providers.setdefault(name, []).append(statement)
    found: set[Statement] = set()
    pending = list(names)
    while pending:
        for statement in providers.pop(pending.pop(), []):
            found.add(statement)
            pending.extend(statement.reads)
    return [statement for statement in statements if statement in found]
