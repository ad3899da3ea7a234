"""The HTML pages. Each is one self-contained file."""

from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from grader.feedback.summary import MEANINGS, by_subject, first_step, outlook, points
from grader.feedback.svg import draw
from grader.lab.graded import Graded
from grader.lab.plots import feedback_plots
from grader.result import FOR_A_PERSON

TEMPLATES = Path(__file__).with_name("templates")
SIGNATURE = '<meta name="generator" content="lab6-grader">'  # in page.html


@cache
def environment(*more_folders: Path) -> Environment:
    pages = Environment(
        loader=FileSystemLoader([TEMPLATES, *more_folders]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.globals["for_a_person"] = FOR_A_PERSON
    pages.filters["draw"] = draw
    pages.filters["points"] = points
    pages.filters["report_url"] = lambda name: f"submissions/{quote(name, safe='')}/report.html"
    return pages


def render_report(graded: Graded, may_run_script: bool = True) -> str:
    result, evidence = graded.result, graded.evidence
    return (
        environment()
        .get_template("report.html")
        .render(
            result=result,
            first=first_step(result),
            groups=[group for group in by_subject(result) if not group.is_deliverable],
            deliverables=[group for group in by_subject(result) if group.is_deliverable],
            plots=feedback_plots(evidence) if evidence else [],
            data_origin=graded.data_origin,
            meanings=MEANINGS,
            may_run_script=may_run_script,
            outlook=outlook(result),
        )
    )
