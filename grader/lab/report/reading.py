"""Picks the report among a submission's files, and reads it."""

from typing import NamedTuple

from grader.documents.blocks import Block, Document
from grader.documents.pdf import pdf_blocks
from grader.intake.kinds import REPORTS, suffix
from grader.intake.limits import MAX_REPORT_BYTES
from grader.intake.submission import Submission
from grader.lab.functions import FUNCTIONS
from grader.lab.report.deliverables import SPECIFIED_IN, plain
from grader.lab.report.locate import Located, locate
from grader.sandbox.launcher import Client
from grader.sandbox.pdf import Embedded, UnreadablePdf, read_pages
from grader.settings import Limits

MAX_PDFS = 25  # students hand in their plots as PDFs too
MIN_WORDS = 40
MIN_DELIVERABLES = 3
FEW_WORDS = 15  # on a page that is a scan or a photograph


class Report(NamedTuple):
    file: str
    blocks: list[Block]
    located: Located
    unread: str = ""  # what else may hold a deliverable: a scanned page, or another file
    pictures: tuple[Embedded, ...] = ()  # only if they were asked for

    @property
    def specifications(self) -> Document:
        """D3 and D10, or the whole report if a function's name is not in them."""
        by_line = {block.line: block for name in SPECIFIED_IN for block in self.located[name]}
        text = " ".join(plain(block.text) for block in by_line.values()).replace(" ", "_")
        if not all(function in text for function in FUNCTIONS):
            return Document(self.file, self.blocks)
        return Document(self.file, [by_line[line] for line in sorted(by_line)])


class NoReport(NamedTuple):
    reason: str
    files: list[str]  # what a person should open; none if nothing was handed in


def report_files(submission: Submission) -> list[str]:
    paths = submission.of_this_lab(REPORTS)
    return [submission.chosen_file] if submission.chosen_file in paths else paths


def read_report(
    submission: Submission, client: Client, limits: Limits, with_pictures: bool = False
) -> Report | NoReport:
    files = report_files(submission)
    if not files:
        return NoReport("No PDF was handed in.", [])
    by_content = {submission.files[path]: path for path in reversed(files) if suffix(path) == ".pdf"}
    if not by_content:
        return NoReport(f"{files[0]} is not a PDF, so a person reads it. Export it as a PDF.", files)
    reports, problems = [], {}
    for content, path in sorted(by_content.items(), key=lambda item: -len(item[0]))[:MAX_PDFS]:
        try:
            reports.append(_read(path, content, client, limits, with_pictures))
        except UnreadablePdf as problem:
            problems[path] = f"{path} {problem}, so a person reads it."
    if not reports:
        return NoReport(next(iter(problems.values())), files)
    if len(reports) > 1:
        names = sorted(report.file for report in reports)
        return NoReport(f"{' and '.join(names)} could each be the report. The grader does not guess.", names)
    # A damaged or scanned file that came later may be the one that the student meant.
    newest = max(by_content.values(), key=lambda path: submission.upload_of.get(path, 0))
    if submission.upload_of.get(newest, 0) > submission.upload_of.get(reports[0].file, 0):
        return NoReport(f"{problems.get(newest, newest)} It is newer than {reports[0].file}.", files)
    return reports[0]._replace(unread=reports[0].unread or next(iter(problems), ""))


def _read(path: str, content: bytes, client: Client, limits: Limits, with_pictures: bool) -> Report:
    if not content:
        raise UnreadablePdf(f"is empty, or larger than {MAX_REPORT_BYTES >> 20} MB")
    pages = read_pages(client, content, limits, with_pictures)
    if sum(len(page.words) for page in pages) < MIN_WORDS:
        raise UnreadablePdf("has almost no text, like a scan or a single figure")
    blocks = pdf_blocks(pages)
    located = locate(blocks)
    if sum(map(bool, located.values())) < MIN_DELIVERABLES:
        raise UnreadablePdf("has no text in which the deliverables could be made out")
    expected_in_pictures = {
        block.region.page for name in ("D2", "D9") for block in located[name] if block.region
    }
    scans = [
        number
        for number, page in enumerate(pages, 1)
        if len(page.words) < FEW_WORDS
        and number not in expected_in_pictures
        and _is_mostly_picture(number, page.height, blocks)
    ]
    pictures = tuple(picture for page in pages for picture in page.pictures)
    return Report(path, blocks, located, f"the picture on page {scans[0]}" if scans else "", pictures)


def _is_mostly_picture(page: int, height: float, blocks: list[Block]) -> bool:
    regions = [block.region for block in blocks if block.kind == "figure" and block.region]
    return any(region.page == page and region.bottom - region.top > 0.6 * height for region in regions)
