"""A script that reruns one input when it is run from the submission's top folder."""

import re
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from grader.intake.submission import Submission
from grader.judging.key import Case
from grader.judging.quantity import number
from grader.judging.student import Student
from grader.lab.functions import ARGUMENTS
from grader.lab.identity import MODULE

MAX_EXPECTED_LENGTH = 2000
ABOVE_THE_TOP = PurePosixPath("..")  # where the top folder is itself the package
LOAD_WITHOUT_SCRIPT = '''import ast, pathlib, sys, types
def load(name, file, script_lines):
    """Imports a file without the experiments that start on these lines."""
    tree = ast.parse(pathlib.Path(file).read_bytes())
    tree.body = [statement for statement in tree.body if statement.lineno not in script_lines]
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__, module.__package__ = file, name.rpartition(".")[0]
    exec(compile(tree, file, "exec"), vars(module))
    return module'''


def snippet(case: Case, file: str, student: Student, submission: Submission) -> str:
    function, form = case.function, student.form(case.function)
    lines = ["import numpy as np" if form == "numpy" else "import torch"]
    if file.endswith(".py"):
        lines += _import(function, file, _script_lines(student, submission), submission)
    else:
        lines.append("# Paste this below your functions.")
    array = "np.array({})" if form == "numpy" else f"torch.tensor({{}}, dtype=torch.{form})"
    names = ARGUMENTS[function]
    for name, value in zip(names, case.arguments, strict=True):
        lines.append(f"{name} = {array.format(value.tolist()) if isinstance(value, np.ndarray) else value}")
    lines.append(f"print({function}({', '.join(names)}))")
    if function == "estimate_order":
        lines.append(f"# expected MDL by order: {_rounded(case.expected[0])}")
    else:
        lines.append(f"# expected: {_rounded(case.expected)}"[:MAX_EXPECTED_LENGTH])
    return "\n".join(lines)


def _script_lines(student: Student, submission: Submission) -> dict[str, list[int]]:
    """By file, the top-level statements that the grader left out and an import would run."""
    lines: dict[str, list[int]] = {}
    for file, line, _ in student.program.loading.left_out + student.program.loading.failed:
        is_guarded = submission.locate(file, line).code.startswith("if __name__")
        if file.endswith(".py") and file in submission.sources and not is_guarded:
            lines.setdefault(file, []).append(line)
    return lines


def _import(
    function: str, file: str, script_lines: dict[str, list[int]], submission: Submission
) -> list[str]:
    base, module = _module(file, submission)
    folders = dict.fromkeys([base, *PurePosixPath(file).parents])
    lines = []
    if paths := [str(folder) for folder in folders if folder.name]:
        lines += ["import sys", f"sys.path[:0] = {paths}"]
    if base == ABOVE_THE_TOP:
        lines = ["import sys, types", f"sys.modules[{MODULE!r}] = types.ModuleType({MODULE!r})"]
        lines.append(f"sys.modules[{MODULE!r}].__path__ = ['.']  # this folder is the package")
    if not script_lines and all(part.isidentifier() for part in module.split(".")):
        return [*lines, f"from {module} import {function}"]
    lines.append(LOAD_WITHOUT_SCRIPT)
    for other, skipped in script_lines.items():
        import_of_it = rf"^\s*(from|import) .*\b{re.escape(PurePosixPath(other).stem)}\b"
        if other != file and re.search(import_of_it, submission.sources[file], re.MULTILINE):
            lines.append(f"load({_module(other, submission)[1]!r}, {other!r}, {skipped})")
    return [*lines, f"{function} = load({module!r}, {file!r}, {script_lines.get(file, [])}).{function}"]


def _module(file: str, submission: Submission) -> tuple[PurePosixPath, str]:
    """The folder from which the file is imported, and its dotted name there."""
    path = PurePosixPath(file)
    folder = path.parent
    parts = [] if path.stem == "__init__" else [path.stem]
    imports_own_package = rf"(?m)^\s*(from \.|(from|import) {re.escape(folder.name or MODULE)}\.)"
    if not parts or re.search(imports_own_package, submission.sources[file]):
        if not folder.name:
            return ABOVE_THE_TOP, ".".join([MODULE, *parts])
        parts, folder = [folder.name, *parts], folder.parent
    while folder.name and str(folder / "__init__.py") in submission.files:
        parts, folder = [folder.name, *parts], folder.parent
    return folder, ".".join(parts)


def _rounded(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_rounded(item)}" for key, item in value.items()) + "}"
    return number(value) if isinstance(value, float) else "[" + ", ".join(map(_rounded, value)) + "]"
