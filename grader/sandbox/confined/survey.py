"""Finds the wanted functions among a submission's files, without running any of them."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from .script import FUNCTION_NODES, Script, needed_for, plain_stem

MAX_DOCUMENTATION = 20_000  # characters in one docstring
SET_ASIDE = re.compile(r"(^|[\W_])(old|bak|backup|archived?|draft|copy|tests?|scratch|template)([\W_]|$)")


class Survey:
    def __init__(
        self, sources: dict[str, str], module: str, functions: list[str], upload_of: dict[str, int]
    ) -> None:
        self.upload_of = upload_of
        self.sources, self.module, self.functions = sources, module, functions
        self.stems = {plain_stem(part) for path in sources for part in PurePosixPath(path).parts}
        self._scripts: dict[str, Script] = {}
        mention = re.compile(rf"\b({'|'.join(functions)})\b")
        self.candidates = [self.script(path) for path in sorted(sources) if mention.search(sources[path])]
        self.homes = {function: self._best_homes(function) for function in functions}
        chosen = self._with_imports([homes[0] for homes in self.homes.values() if homes])
        self.statements = [statement for script in chosen for statement in script.statements]
        self.needed = set(needed_for(functions, self.statements))

    def script(self, path: str) -> Script:
        if path not in self._scripts:
            self._scripts[path] = Script(path, self.sources[path], self.stems)
        return self._scripts[path]

    def _with_imports(self, scripts: list[Script]) -> list[Script]:
        found = list(dict.fromkeys(scripts))
        for script in found:
            stems = _imported_stems(script)
            imported = [self.script(path) for path in self.sources if plain_stem(path) in stems]
            found.extend(other for other in imported if other not in found)
        return found

    def _best_homes(self, function: str) -> list[Script]:
        """The file that defines the function, or every file in a tie between different versions."""
        ranks = {
            script: self._rank(script, function) for script in self.candidates if _gives(script, function)
        }
        best = [script for script, rank in ranks.items() if rank == max(ranks.values())]
        # A later upload under another name may be the fix, or only a script with its own copy.
        newest = max((self.upload_of.get(script.path, 0) for script in best), default=0)
        later = [
            s for s in ranks if self.upload_of.get(s.path, 0) > newest and ranks[s][:3] == ranks[best[0]][:3]
        ]
        best += later
        if len(best) > 1:
            return list({_version(script, function): script for script in reversed(best)}.values())[::-1]
        return best

    def _rank(self, script: Script, function: str) -> tuple[int, ...]:
        stem, path = plain_stem(script.path), script.path.lower()
        family = self.module.rstrip("0123456789")
        other_lab = any(
            re.fullmatch(rf"{family}\d+", plain_stem(folder)) and plain_stem(folder) != self.module
            for folder in PurePosixPath(path).parent.parts
        )
        written = function in script.definitions or function in script.broken
        named = stem == self.module
        others = [other for other in self.candidates if other is not script]
        return (
            not _is_stub(script, function),
            not other_lab,
            not SET_ASIDE.search(path),
            path.endswith(".py"),
            written,
            named,
            any(stem in _imported_stems(other) for other in others),
            # Two files with the module's own name tie, however many functions each has.
            0 if named else sum(_gives(script, name) for name in self.functions),
        )

    def describe(self) -> dict[str, Any]:
        """What the judge learns before any student code has run, and can therefore trust."""
        functions = {}
        for function, homes in self.homes.items():
            if not homes:
                continue
            used = needed_for([function], self.statements)
            mentioned = set().union(*(statement.reads | statement.attributes for statement in used))
            definition = homes[0].definitions.get(function)
            node = definition.node if definition else None
            functions[function] = {
                "files": [script.path for script in homes],
                "line": node.lineno if node else 1,
                "calls": [name for name in self.functions if name in mentioned and name != function],
                "is_stub": _is_stub(homes[0], function),
            }
        homes = list(dict.fromkeys(homes[0] for homes in self.homes.values() if homes))
        return {
            "functions": functions,
            "syntax_errors": [
                [script.path, *problem]
                for script in self._with_imports(homes)
                for problem in script.syntax_errors
            ],
            "documentation": [text for script in self.candidates for text in self._documentation(script)][
                :100
            ],
            "uses_torch": any(name.startswith("torch") for s in self.statements for name in s.imports),
        }

    def _documentation(self, script: Script) -> Iterator[list[Any]]:
        """The module's docstring, and each function's docstring and the comments that open or precede it."""
        lines = self.sources[script.path].split("\n")
        openings = {"": script.statements[0].node} if script.statements else {}
        for name in script.definitions.keys() & set(self.functions):
            node: Any = script.definitions[name].node
            openings[name] = node.body[0]
            for end in (node.body[0].lineno - 1, node.lineno - 1):
                start = end
                while start and lines[start - 1].lstrip().startswith("#"):
                    start -= 1
                if end - start > 1:
                    text = "\n".join(line.lstrip().lstrip("#") for line in lines[start:end])
                    yield [name, script.path, start + 1, text[:MAX_DOCUMENTATION]]
        for name, first in openings.items():
            docstring = getattr(getattr(first, "value", None), "value", None)
            if isinstance(first, ast.Expr) and isinstance(docstring, str):
                yield [name, script.path, first.lineno, docstring[:MAX_DOCUMENTATION]]


def _imported_stems(script: Script) -> set[str]:
    return {plain_stem(part) for name in script.imports for part in name.split(".") if part}


def _gives(script: Script, function: str) -> bool:
    if function in script.definitions or function in script.broken:
        return True
    for statement in script.statements:
        if function in statement.binds:
            renamed = any(alias.asname == function for alias in getattr(statement.node, "names", []))
            nested = any(
                getattr(node, "name", "") == function and isinstance(node, FUNCTION_NODES)
                for node in ast.walk(statement.node)
            )
            if renamed or nested or not statement.imports:
                return True
    return False


def _body(node: ast.stmt) -> list[ast.stmt]:
    """A definition's statements without its docstring, `...` and `pass`."""
    return [
        inner
        for inner in getattr(node, "body", [])
        if not isinstance(inner, ast.Pass)
        and not (isinstance(inner, ast.Expr) and isinstance(inner.value, ast.Constant))
    ]


def _is_stub(script: Script, function: str) -> bool:
    definition = script.definitions.get(function)
    return definition is not None and all(
        isinstance(inner, ast.Raise) and "NotImplemented" in ast.dump(inner)
        for inner in _body(definition.node)
    )


def _version(script: Script, function: str) -> str:
    """The code behind a function. Comments, docstrings and unrelated statements make no new version."""
    nodes = [statement.node for statement in needed_for([function], script.statements)]
    parts = [part for n in nodes for part in ([n.args, *_body(n)] if isinstance(n, FUNCTION_NODES) else [n])]
    return "".join(map(ast.dump, parts))
