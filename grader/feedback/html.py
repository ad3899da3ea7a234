"""The HTML pages. Each is one self-contained file."""

from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from grader.feedback.summary import MEANINGS, by_subject, first_step, points
from grader.result import Curves, Result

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
    pages.filters["points"] = points
    pages.filters["report_url"] = lambda name: f"submissions/{quote(name, safe='')}/report.html"
    return pages


def render_report(result: Result, curves: Curves, backdrops: dict[str, Any]) -> str:
    from grader.feedback.overlays import plots  # numpy, which an unchanged class never needs

    template = environment().get_template("report.html")
    return template.render(
        result=result,
        first=first_step(result),
        groups=by_subject(result),
        plots=plots(curves, backdrops) if curves else [],
        meanings=MEANINGS,
    )
