"""Points as a marker types them."""

from flask import abort, request

from grader.feedback.summary import points
from grader.marking.decision import SHOWN_PRECISION
from grader.tables import parse_number


def points_within(text: str, least: float, most: float) -> float:
    """The most may be typed as it is shown, which is rounded."""
    value = parse_number(text.strip())
    if value is None or not least <= value <= most + SHOWN_PRECISION:
        abort(400, f"Give the points as a number from {points(least)} to {points(most)}.")
    return min(value, most)


def typed_points(field: str, least: float, most: float) -> float:
    return points_within(request.form.get(field, ""), least, most)
