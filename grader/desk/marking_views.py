"""Marking one question across the class: its queue, each screen, and the marks that the keys give."""

from typing import Any, Literal

from flask import Blueprint, abort, redirect, render_template, request, url_for
from pydantic import BaseModel, Field, TypeAdapter
from werkzeug import Response

from grader.desk.cards import Card
from grader.desk.classroom import Classroom
from grader.desk.context import current_class, hides_names, known, marker
from grader.desk.loose_ends import loose_ends
from grader.desk.questions import question, question_of, questions_for
from grader.desk.queues import progress, screens
from grader.desk.screen import standing, tiles
from grader.feedback.summary import points
from grader.marking.decision import Decision
from grader.marking.ledger import Change
from grader.result import Region

views = Blueprint("marking", __name__)
MAX_COMMENT = 5000


class Entered(BaseModel, allow_inf_nan=False):
    """What the page sends for one card."""

    submission: str
    item: str
    seen: int
    digest: str
    how: Literal["rubric", "points", "accept", "reject", "comment"]
    rubric: list[int] = []
    points: float = Field(0, ge=0)
    out_of: float = Field(0, ge=0)
    comment: str = Field("", max_length=MAX_COMMENT)


class Placed(BaseModel, allow_inf_nan=False):
    submission: str
    item: str
    region: Region


@views.get("/next")
def next_queue() -> Response:
    with current_class() as classroom:
        counts = progress(classroom)
        # These come first, since choosing a file or a fresh start changes what there is to mark.
        if "after" not in request.args and loose_ends(classroom).affect_marking:
            return redirect(url_for("pages.decisions"))
        names = [name for name, *_ in questions_for(classroom.course.scheme.maxima)]
        after = names.index(request.args["after"]) + 1 if request.args.get("after") in names else 0
        for name in names[after:]:
            if name in counts and counts[name].open:
                return redirect(url_for(".queue", name=name))
        return redirect(url_for("pages.decisions" if loose_ends(classroom).total else "pages.finish"))


@views.get("/queue")
def queue() -> str:
    with current_class() as classroom:
        name = request.args["name"]
        if name not in [name for name, *_ in questions_for(classroom.course.scheme.maxima)]:
            abort(404, "There is no such question.")
        includes_decided = "all" in request.args
        plan = screens(classroom, question(name), includes_decided)
        if "backwards" in request.args:
            plan.reverse()
        after = url_for("pages.home") if includes_decided else url_for(".next_queue", after=name)
        return render_template(
            "queue.html", question=question(name), plan=plan, skims=includes_decided, after=after
        )


@views.get("/card")
def card() -> str:
    with current_class() as classroom:
        submission, item = known(classroom, request.args["submission"]), request.args["item"]
        if not standing(classroom.result(submission), item).checks:
            abort(404, "There is no such item.")
        after = url_for("pages.student", submission=submission)
        plan = [[Card(submission, item)]]
        return render_template(
            "queue.html", question=question(question_of(item)), plan=plan, skims=True, after=after
        )


@views.post("/screen")
def screen() -> str:
    cards = TypeAdapter(list[Card]).validate_json(request.data)
    with current_class() as classroom:
        cards = [card for card in cards if card.submission in classroom.graded]
        return render_template("screen.html", tiles=tiles(classroom, cards, hides_names()))


@views.post("/marks")
def marks() -> dict[str, Any]:
    entries = TypeAdapter(list[Entered]).validate_json(request.data)
    with current_class() as classroom:
        action = classroom.ledger.record([_change(classroom, entry) for entry in entries], marker())
        classroom.refresh()
        cards = []
        for entry in entries:
            now = standing(classroom.result(entry.submission), entry.item)
            version = classroom.ledger.version_of(entry.submission, entry.item)
            cards.append({"seen": version, "isOpen": now.is_open, "points": points(now.points)})
        return {"action": action, "cards": cards}


def _change(classroom: Classroom, entry: Entered) -> Change:
    submission = known(classroom, entry.submission)
    now = standing(classroom.result(submission), entry.item)
    if entry.digest != classroom.graded[submission].digest or not now.checks:
        abort(409, "A batch has taken in new files from this student. Look again.")
    earlier = classroom.ledger.decisions(submission).get(entry.item, Decision())
    comment = entry.comment.strip()
    if entry.how == "rubric":
        if not entry.rubric or not set(entry.rubric) <= classroom.course.scheme.rubric(entry.item).keys():
            abort(400, "The rubric has no such item.")
        decision = Decision(rubric=tuple(sorted(set(entry.rubric))), comment=comment)
    elif entry.how == "points":
        if not entry.points <= entry.out_of > 0:
            abort(400, f"Give from 0 to {points(entry.out_of)} points.")
        decision = Decision(entry.points, entry.out_of, comment=comment)
    elif entry.how == "comment":
        decision = Decision(earlier.points, earlier.out_of, earlier.rubric, comment)
    elif now.suggested is None:
        abort(409, "This has been decided meanwhile. Look again.")
    else:
        opposite = now.maximum if now.suggested < now.maximum else 0
        decision = Decision(
            now.suggested if entry.how == "accept" else opposite, now.maximum, comment=comment
        )
    return Change(submission, entry.item, decision, entry.seen, entry.digest)


@views.post("/undo")
def undo() -> dict[str, Any]:
    action = TypeAdapter(int).validate_json(request.data)
    with current_class() as classroom:
        return {"undone": len(classroom.ledger.undo(action, marker()))}


@views.post("/place")
def place() -> dict[str, Any]:
    placed = Placed.model_validate_json(request.data)
    with current_class() as classroom:
        submission, item = known(classroom, placed.submission), f"place:{placed.item}"
        seen, digest = classroom.ledger.version_of(submission, item), classroom.graded[submission].digest
        change = Change(submission, item, Decision(regions=(placed.region,)), seen, digest)
        return {"action": classroom.ledger.record([change], marker())}
