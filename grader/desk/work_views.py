"""A student's own work: their PDF, their source, and the grader's findings."""

import io
import math
from dataclasses import replace

from flask import Blueprint, abort, make_response, render_template, request, send_file
from werkzeug import Response

from grader.desk.context import current_class, hides_names, known, pictures
from grader.feedback.html import render_report
from grader.intake.kinds import DOCUMENTS, suffix
from grader.sandbox.pdf import UnreadablePdf

views = Blueprint("work", __name__)
MAX_SHOWN_CHARACTERS = 200_000
REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"


def _chosen_pdf() -> tuple[str, str, str]:
    """The submission, the file and the digest. The file is the report, unless another is asked for."""
    with current_class() as classroom:
        graded = classroom.graded[known(classroom, request.args["submission"])]
    files = [name for name in graded.result.files if suffix(name) == ".pdf"]
    file = request.args.get("file") or graded.report_file or next(iter(files), "")
    return graded.result.submission, file, graded.digest


@views.get("/picture")
def picture() -> Response:
    page = request.args.get("page", 1, int)
    box = tuple(request.args.get(side, 0.0, float) for side in ("left", "top", "right", "bottom"))
    if not 0 < page < 1000 or not all(map(math.isfinite, box)):
        abort(400, "There is no such place.")
    try:
        response = send_file(io.BytesIO(pictures().png(*_chosen_pdf(), page, box)), "image/png")
    except UnreadablePdf as problem:
        abort(422, f"The PDF {problem}.")
    response.headers["Cache-Control"] = "private, max-age=3600"  # the address holds the digest
    return response


@views.get("/pdf")
def pdf() -> str:
    submission, file, digest = _chosen_pdf()
    try:
        sizes, problem = pictures().sizes(submission, file, digest), ""
    except UnreadablePdf as error:
        sizes, problem = [], f"The PDF {error}." if file else "There is no PDF."
    return render_template(
        "pdf.html", submission=submission, file=file, digest=digest, sizes=sizes, problem=problem
    )


@views.get("/source")
def source() -> str:
    with current_class() as classroom:
        submission = known(classroom, request.args["submission"])
        kept = classroom.course.store.files(submission)
    texts = kept.sources | {path: kept.text(path) for path in kept.of_this_lab(DOCUMENTS)} if kept else {}
    shown = {path: text[:MAX_SHOWN_CHARACTERS].split("\n") for path, text in list(texts.items())[:50]}
    return render_template(
        "source.html", submission=submission, texts=shown, files=sorted(kept.files) if kept else None
    )


@views.get("/file")
def file() -> Response:
    """Always as a download, so that nothing of a student's runs in the desk's origin."""
    with current_class() as classroom:
        kept = classroom.course.store.files(known(classroom, request.args["submission"]))
    path = request.args["path"]
    if not kept or path not in kept.files:
        abort(404, "There is no such file.")
    name = "".join(c for c in path.rpartition("/")[2] if c.isprintable())
    return send_file(io.BytesIO(kept.files[path]), "application/octet-stream", True, name)


@views.get("/findings")
def findings() -> Response:
    with current_class() as classroom:
        submission = known(classroom, request.args["submission"])
        graded = replace(classroom.whole(submission), evidence=classroom.course.store.evidence(submission))
        graded.result.name = classroom.label(submission, hides_names())
    response = make_response(render_report(graded, may_run_script=False))
    response.headers["Content-Security-Policy"] = REPORT_POLICY
    return response
