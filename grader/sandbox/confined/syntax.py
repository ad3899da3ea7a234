"""Parses what can be parsed: a syntax error costs only the top-level statement that holds it."""

from __future__ import annotations

import ast
import re
import symtable
import sys
from typing import NamedTuple

MAX_SYNTAX_ERRORS = 30
STATEMENT_START = re.compile(r"(?![\s#)\]}]|(else|elif|except|finally)\b|$)")
BOUND_NAME = re.compile(r"^ ?(?:def|class|type)\s+(\w+)|^(\w+)\s*(?::.*)?=", re.MULTILINE)
OPEN_F_STRING_FIELD = r"""\b[rR]?[fF][rR]?(["'])(?:(?!\1).){0,200}\{[^{}\n]{0,200}"""
# Syntax by the version that brought it. Each pattern is invalid before that version.
NEWER_SYNTAX = [
    ((3, 10), r"^[ \t]+match [^=\n]+:\s+case |^match [^=\n]+:\s+case "),
    ((3, 11), r"\bexcept ?\*"),
    ((3, 12), r"^[ \t]*(?:(?:def|class) \w+\[|type \w+(?:\[.*\])? ?=)"),
    ((3, 12), OPEN_F_STRING_FIELD + r"(?:\1|\\).{0,200}\}"),  # its own quote or a backslash, in a field
    ((3, 12), OPEN_F_STRING_FIELD + r"""(?<!["'):,])$"""),  # a field that goes on to the next line
    ((3, 14), r"^[ \t]*except [\w.]+, ?[A-Z][\w., ]+:"),
    ((3, 14), r"""[ (=]t["'][^"'\n]*\{"""),
]


class Problem(NamedTuple):
    line: int
    message: str
    newer_python: str = ""  # a version in which the statement may be valid


class Parsed(NamedTuple):
    nodes: list[ast.stmt]
    scopes: list[symtable.SymbolTable]  # the functions, classes and so on that lie directly in the module
    problems: list[Problem]
    lost: dict[str, Problem]  # the names that the dropped statements would have bound


def parse(text: str) -> Parsed:
    lines = text.split("\n")
    problems: list[Problem] = []
    lost: dict[str, Problem] = {}

    def drop(first: int, end: int, problem: Problem) -> None:
        for match in BOUND_NAME.finditer("\n".join(lines[first:end])):
            lost[match[1] or match[2]] = problem
        lines[first:end] = [""] * (end - first)

    for _ in range(MAX_SYNTAX_ERRORS):
        text = "\n".join(lines)
        try:
            scopes = symtable.symtable(text, "<submission>", "exec").get_children()
            return Parsed(ast.parse(text).body, scopes, problems, lost)
        except SyntaxError as error:
            line = min(max(error.lineno or 1, 1), len(lines))
            # This error is reported on the line after the one that lacks a body.
            inside = line - 2 if "expected an indented block" in error.msg else line - 1
            first, end = _statement_around(lines, inside)
            version = _newer_python("\n".join(lines[first:end]), error.msg)
            problems.append(Problem(line, f"{type(error).__name__}: {error.msg}", version))
            drop(first, end, problems[-1])
        except (ValueError, RecursionError, MemoryError) as error:
            problems.append(Problem(1, f"The file cannot be parsed: {error}"))
            break
    drop(0, len(lines), problems[0])
    return Parsed([], [], problems, lost)


def _statement_around(lines: list[str], inside: int) -> tuple[int, int]:
    """A guess, for text that does not parse: statements start at the margin, outside long strings."""
    starts, in_string = [], False
    for number, line in enumerate(lines):
        if re.match(r"(def|class) \w+[(:\[]", line) or (not in_string and STATEMENT_START.match(line)):
            is_decorated = number > 0 and lines[number - 1].startswith("@")
            if not is_decorated:
                starts.append(number)
            in_string = False
        if (line.count('"""') + line.count("'''")) % 2:
            in_string = not in_string
    first = max((start for start in starts if start <= inside), default=0)
    end = min((start for start in starts if start > max(inside, first)), default=len(lines))
    return first, end


def _newer_python(statement: str, message: str) -> str:
    versions = [version for version, form in NEWER_SYNTAX if re.search(form, statement, re.MULTILINE)]
    if "f-string expression part cannot include" in message:
        versions.append((3, 12))
    newest = max(versions, default=(3, 0))
    return f"{newest[0]}.{newest[1]}" if newest > sys.version_info[:2] else ""
