"""The places in a submission where a function's specification may be."""

import re
from collections.abc import Iterator

from grader.documents.blocks import Document, regions_of
from grader.documents.markdown import docstring_blocks, markdown_blocks
from grader.documents.records import json_blocks
from grader.intake.submission import CODE, DOCUMENTS, REPORTS, Submission, suffix
from grader.lab.specs.models import Source, Specification, Statement
from grader.lab.specs.sections import Section, sections
from grader.lab.specs.shapes import shapes_in
from grader.lab.specs.statements import specification
from grader.lab.specs.typeset import MAX_BLOCK_CHARACTERS, as_typed
from grader.lab.specs.vocabulary import says
from grader.sandbox.program import Outline

MAX_CHARACTERS = 300_000  # of all documents together; a full set of specifications has about 6,000
MAX_CANDIDATES = 10  # for one function, from one kind of source
NAMED_AS_SPECIFICATION = re.compile(r"(?i)(\b|_)spec(s|ification|\b)")


class Sources:
    def __init__(self, submission: Submission, outline: Outline, pdf: Document | None) -> None:
        self.submission = submission
        self.outline = outline
        self.pdf = pdf
        self.reports = submission.of_this_lab(REPORTS)
        self.unread = [] if pdf else list(self.reports)
        self.unread += [
            path
            for path in submission.files
            if NAMED_AS_SPECIFICATION.search(path)
            and suffix(path) not in {".json", *DOCUMENTS, *CODE, *REPORTS}
        ]
        self.documents = list(self._read(submission))
        self._sections = [(document.file, sections(document)) for document in self.documents]
        self._pdf_sections = sections(as_typed(pdf)) if pdf else []
        self._shared = _shared([section for _, found in self._sections for section in found])
        self._pdf_shared = _shared(self._pdf_sections)

    def _read(self, submission: Submission) -> Iterator[Document]:
        texts = submission.documents() | {
            path: submission.text(path) for path in submission.of_this_lab({".json"})
        }
        room = MAX_CHARACTERS
        for path, text in sorted(texts.items(), key=lambda item: len(item[1])):
            is_named = NAMED_AS_SPECIFICATION.search(path)
            if (
                is_named and not text and any(path in note for note in submission.notes)
            ):  # too large to take in
                self.unread.append(path)
            if not (is_named and text.strip()) and not says("{on_topic}", text):
                continue
            room -= len(text)
            if room < 0:
                self.unread.append(path)
                continue
            try:
                blocks = json_blocks(text) if suffix(path) == ".json" else list(markdown_blocks(text))
            except (ValueError, RecursionError):
                self.unread.append(path)
                continue
            yield Document(path, [block._replace(text=block.text[:MAX_BLOCK_CHARACTERS]) for block in blocks])

    def in_documents(self, function: str) -> list[Specification]:
        found = [(file, section) for file, divided in self._sections for section in divided]
        return _candidates(function, "document", found, self._shared)

    def in_pdf(self, function: str) -> list[Specification]:
        if not self.pdf:
            return []
        found = [(self.pdf.file, section) for section in self._pdf_sections]
        specs = _candidates(function, "pdf", found, self._pdf_shared)
        owners = {block.line: section for section in self._pdf_sections for block in section.blocks}
        for spec in specs:
            # A picture, or a block that was joined to the one above, belongs to the same section.
            own, owner = [], None
            for block in self.pdf.blocks:
                owner = owners.get(block.line, owner)
                if owner is owners[spec.line]:
                    own.append(block)
            spec.regions = regions_of(own)
        return specs

    def in_code(self, function: str) -> Iterator[Specification]:
        """Docstrings and comments. A module's own may be a glossary."""
        texts = [text for text in self.outline.documentation if text.function == function]
        for _, file, line, text in texts[:MAX_CANDIDATES]:
            if self.reports and "\n" not in text.strip():
                continue
            spec = specification(
                function, "docstring", file, list(docstring_blocks(text[:MAX_CHARACTERS], line))
            )
            for about in self.outline.documentation:
                if about.file == file and not about.function:
                    spec.shared += _shared(
                        [Section([], blocks=list(docstring_blocks(about.text, about.line)))]
                    )
            spec.shared += self._shared
            if spec.statements or spec.placeholders:
                yield spec


def _candidates(
    function: str, source: Source, found: list[tuple[str, Section]], shared: list[Statement]
) -> list[Specification]:
    own = [(file, section) for file, section in found if function in section.functions]
    own.sort(key=lambda item: not item[1].has_shapes)
    specs = [specification(function, source, file, section.blocks) for file, section in own[:MAX_CANDIDATES]]
    for spec in specs:
        spec.shared = shared
    return specs


def _shared(found: list[Section]) -> list[Statement]:
    """What could be a glossary's entry, among the text that belongs to no function."""
    blocks = [block for section in found if not section.functions for block in section.blocks]
    entries = [
        block for block in blocks if says("{glossary_entry}", block.text[:300]) or shapes_in(block.text)
    ]
    return specification("", "document", "", entries).statements
