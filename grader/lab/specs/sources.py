"""The places in a submission where a function's specification may be."""

import re
from collections.abc import Iterator
from itertools import pairwise

from grader.documents.blocks import Block, Document, regions_of
from grader.documents.markdown import docstring_blocks, markdown_blocks
from grader.documents.records import json_blocks
from grader.intake.kinds import CODE, DOCUMENTS, REPORTS, suffix
from grader.intake.submission import Submission
from grader.lab.functions import FUNCTIONS
from grader.lab.specs.models import Source, Specification, Statement
from grader.lab.specs.sections import Section, sections
from grader.lab.specs.shapes import has_shape, shapes_in
from grader.lab.specs.statements import specification
from grader.lab.specs.typeset import MAX_BLOCK_CHARACTERS, as_typed
from grader.lab.specs.vocabulary import says
from grader.sandbox.program import Outline

MAX_CHARACTERS = 300_000  # of all documents together; a full set of specifications has about 6,000
MAX_CANDIDATES = 10  # for one function, from one kind of source
NAMED_AS_SPECIFICATION = re.compile(r"(?i)(\b|_)spec(s|ification|\b)")
QUOTED_NAME = re.compile(rf"""["'](?:{"|".join(FUNCTIONS)})["']""")
MARKUP = {".html", ".htm", ".xml", ".feature", ".pyi", ".qmd", ".typ"}
OTHER_TEXT = MARKUP | {".json", ".toml", ".csv", ".tsv", ".ini"}
NOT_PROSE = {".npy", ".npz", ".mat", ".pkl", ".pt", ".pyc", ".png", ".svg"}


class Sources:
    def __init__(self, submission: Submission, outline: Outline, pdf: Document | None) -> None:
        self.submission = submission
        self.outline = outline
        self.pdf = pdf
        self.reports = submission.of_this_lab(REPORTS)
        self.unread = [] if pdf else list(self.reports)
        self.pictures = _pictured_specifications(pdf.blocks) if pdf else []
        if pdf and self.pictures:
            self.unread.append(pdf.file)
        self._sections = [section for document in self._read() for section in sections(document)]
        self._pdf_sections = sections(as_typed(pdf)) if pdf else []
        self._shared = _glossary(self._sections)
        self._pdf_shared = _glossary(self._pdf_sections)

    def _read(self) -> Iterator[Document]:
        files = self.submission.files
        texts = self.submission.documents()
        for path in self.submission.of_this_lab(OTHER_TEXT):  # most are data, too large to decode for nothing
            if NAMED_AS_SPECIFICATION.search(path) or any(name.encode() in files[path] for name in FUNCTIONS):
                texts[path] = self.submission.text(path)
        documented = {text.file for text in self.outline.documentation if text.function}
        for path, source in self.submission.sources.items():  # comments or strings that belong to no function
            is_specifying = "invariant" in source.lower() or (
                QUOTED_NAME.search(source) and has_shape(source[:MAX_BLOCK_CHARACTERS])
            )
            if suffix(path) == ".py" and path not in documented and is_specifying:
                texts[path] = re.sub(r"(?m)^#", " ", source)
        for path in filter(NAMED_AS_SPECIFICATION.search, files):
            is_empty = suffix(path) in DOCUMENTS and not any(path in note for note in self.submission.notes)
            if not texts.get(path) and not is_empty and suffix(path) not in CODE | REPORTS:
                self.unread.append(path)
        room = MAX_CHARACTERS
        for path, text in sorted(texts.items(), key=lambda item: len(item[1])):
            if not says("{on_topic}", text) and not (NAMED_AS_SPECIFICATION.search(path) and text.strip()):
                continue
            room -= len(text)
            if blocks := _blocks(path, text) if room >= 0 else None:
                yield Document(path, blocks)
            else:
                self.unread.append(path)

    @property
    def is_silent(self) -> bool:
        """No file could hold a specification, in any form."""
        return not (self.pdf or self._sections or self._has_unknown_form())

    def may_hide(self, function: str) -> bool:
        """It has no section, but may be there in a layout that was not recognised."""
        found = self._pdf_sections if self.pdf else self._sections
        texts = [block.text for section in found for block in section.blocks]
        if not any(section.functions for section in found):
            return any(map(has_shape, texts)) or (not self.pdf and self._has_unknown_form())
        return any(function in text for text in texts)

    def _has_unknown_form(self) -> bool:
        if any(
            suffix(path) not in DOCUMENTS | CODE | OTHER_TEXT | NOT_PROSE for path in self.submission.files
        ):
            return True
        return any(says("{specifying}", source) for source in self.submission.sources.values())

    def in_documents(self, function: str) -> list[Specification]:
        own = _sections_of(function, self._sections)
        return [_specification(function, "document", section, self._shared) for section in own]

    def in_pdf(self, function: str) -> Iterator[Specification]:
        for section in _sections_of(function, self._pdf_sections):
            spec = _specification(function, "pdf", section, self._pdf_shared)
            spec.regions = regions_of(self._as_printed(section))
            yield spec

    def _as_printed(self, section: Section) -> Iterator[Block]:
        """With its pictures, and the blocks that were joined to the one above."""
        owners = {block.line: other for other in self._pdf_sections for block in other.blocks}
        owner = None
        for block in self.pdf.blocks if self.pdf else ():
            owner = owners.get(block.line, owner)
            if owner is section:
                yield block

    def in_code(self, function: str) -> Iterator[Specification]:
        """Its docstrings and comments. A module's docstring may have a section on it, or a glossary."""
        in_modules = [
            section
            for name, file, line, text in self.outline.documentation[:100]
            if not name and says("{specifying}", text)
            for section in sections(Document(file, list(docstring_blocks(text, line))))
        ]
        own = [
            Section(file, [function], blocks=list(docstring_blocks(text, line)))
            for name, file, line, text in self.outline.documentation
            if name == function and text.strip() and ("\n" in text.strip() or not self.reports)
        ]
        for section in own[:MAX_CANDIDATES] + _sections_of(function, in_modules):
            yield _specification(function, "docstring", section, _glossary(in_modules) + self._shared)


def _pictured_specifications(blocks: list[Block]) -> list[Block]:
    """The pictures without text that stand where a specification should."""
    return [
        block
        for above, block in pairwise(blocks)
        if block.kind == "figure" and not block.text and says("{announces_specification}", above.text)
    ]


def _blocks(path: str, text: str) -> list[Block] | None:
    try:
        blocks = json_blocks(text) if suffix(path) == ".json" else markdown_blocks(text)
        return [block._replace(text=block.text[:MAX_BLOCK_CHARACTERS]) for block in blocks]
    except (ValueError, RecursionError):
        return None


def _sections_of(function: str, found: list[Section]) -> list[Section]:
    own = [section for section in found if function in section.functions]
    return sorted(own, key=lambda section: not any(has_shape(block.text) for block in section.blocks))[
        :MAX_CANDIDATES
    ]


def _specification(function: str, source: Source, section: Section, shared: list[Statement]) -> Specification:
    spec = specification(function, source, section)
    spec.shared = shared
    return spec


def _glossary(found: list[Section]) -> list[Statement]:
    """What could be a glossary's entry, among the text that belongs to no function."""
    blocks = [block for section in found if not section.functions for block in section.blocks]
    entries = [block for block in blocks if says("{glossary_entry}", block.text) or shapes_in(block.text)]
    return specification("", "document", Section("", [], blocks=entries)).statements
