"""One student's files."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from grader.files import decode
from grader.result import Location

CODE = {".py", ".ipynb"}
DOCUMENTS = {
    ".md",
    ".markdown",
    ".txt",
    ".rst",
    ".tex",
    ".yaml",
    ".yml",
    ".org",
    ".adoc",
    ".text",
    ".mdx",
    "",
}
DATA = {".npz", ".npy", ".csv", ".json", ".toml", ".yaml", ".yml"}
REPORTS = {".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages"}
OTHER_LAB = re.compile(r"(^|/)lab[ _-]?(?!0?6\b)\d+/", re.IGNORECASE)
EMBEDDED_IMAGE = re.compile(r"data:[\w/+]++;base64,[\w+/=]++")
CELL_MARK = "# In[cell "


def suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


@dataclass
class Submission:
    id: str
    files: dict[str, bytes] = field(default_factory=dict)  # empty if not read
    notes: list[str] = field(default_factory=list)
    refusal: str = ""  # why the files could not be taken in
    upload_of: dict[str, int] = field(default_factory=dict)  # by path; later uploads have higher numbers
    can_retry: bool = False  # the refusal's cause is on the grader's side
    chosen_file: str = ""  # a marker's choice: it wins every tie that it is in

    @property
    def fingerprint(self) -> str:
        """Changes with anything that could change the verdict."""
        return hashlib.sha256(json.dumps([self.digest, self.chosen_file]).encode()).hexdigest()

    @cached_property
    def digest(self) -> str:
        hashes = {path: _file_digest(path, data) for path, data in sorted(self.files.items())}
        return hashlib.sha256(
            json.dumps([hashes, self.notes, self.refusal, self.upload_of]).encode()
        ).hexdigest()

    def text(self, path: str) -> str:
        return re.sub(r"\r\n?", "\n", decode(self.files[path]))

    @cached_property
    def sources(self) -> dict[str, str]:
        """Python text by path. A notebook gives its code cells."""
        return {
            path: _notebook_code(self.text(path)) if suffix(path) == ".ipynb" else self.text(path)
            for path in self.files
            if suffix(path) in CODE
        }

    @property
    def other_files(self) -> dict[str, bytes]:
        """What code may open beside it. An unread file is there too, empty, so that its folder exists."""
        return {
            path: b"" if suffix(path) in REPORTS else data
            for path, data in self.files.items()
            if suffix(path) not in CODE
        }

    def of_this_lab(self, suffixes: set[str]) -> list[str]:
        """The paths with these suffixes, apart from those in another lab's folder."""
        return [
            path for path in sorted(self.files) if suffix(path) in suffixes and not OTHER_LAB.search(path)
        ]

    def documents(self) -> dict[str, str]:
        """Prose by path. A notebook gives its markdown cells."""
        texts = {path: EMBEDDED_IMAGE.sub("", self.text(path)) for path in self.of_this_lab(DOCUMENTS)}
        for path in self.of_this_lab({".ipynb"}):
            texts[path] = "\n\n".join(
                source for kind, source in _cells(self.text(path)) if kind == "markdown"
            )
        return texts

    def locate(self, path: str, line: int) -> Location:
        lines = self.sources.get(path, "").split("\n")
        code = lines[line - 1].strip()[:200] if 0 < line <= len(lines) else ""
        if suffix(path) == ".ipynb":
            for before in reversed(range(min(line, len(lines)))):
                if mark := re.fullmatch(re.escape(CELL_MARK) + r"(\d{1,6})\]", lines[before]):
                    return Location(path, line - before - 1, code, cell=int(mark[1]))
        return Location(path, line, code)


def _file_digest(path: str, data: bytes) -> str:
    """Stored marks name the digest that they were made for, so this must never change."""
    if data and suffix(path) in REPORTS:
        data = hashlib.sha256(data).digest()
    return hashlib.sha256(data).hexdigest()


def _cells(notebook: str) -> list[tuple[str, str]]:
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(notebook)["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        return []
    return [(kind, source.encode(errors="replace").decode()) for kind, source in cells]


def _notebook_code(notebook: str) -> str:
    parts = []
    for number, (kind, source) in enumerate(_cells(notebook), 1):
        if kind == "code":
            # IPython's magics and shell lines are not Python. `% x` and `!= x` continue an expression.
            code = re.sub(r"^([ \t]*)(?:%%?[a-zA-Z]|![^=]).*", r"\1pass", source, flags=re.MULTILINE)
            parts.append(f"{CELL_MARK}{number}]\n{code}\n")
    return "".join(parts)
