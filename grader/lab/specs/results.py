"""What is returned besides the lab's arrays: a float, a history, or the search's record."""

import re
from collections.abc import Iterator

from grader.lab.functions import ARGUMENTS
from grader.lab.specs.claims import bearing
from grader.lab.specs.models import Doubt, Specification, Statement, unsure
from grader.lab.specs.purpose import cited
from grader.lab.specs.shapes import has_shape
from grader.lab.specs.vocabulary import says, vocabulary


def other_results(spec: Specification) -> Iterator[Doubt]:
    yield from bearing(spec.function, "shapes", spec.under("outputs")).contradictions
    results = [vocabulary().results[name] for name in vocabulary().functions[spec.function].results]
    described = list(_about_results(spec)) if results else []
    words = {word for statement in described for word in re.findall(r"\w{2,}", statement.text)}
    defined = [row for row in spec.shared if re.split(r"\W", row.text)[0] in words - {"weights", "means"}]
    missing = [r for r in results if not any(says(r.wording, s.text) for s in described + defined)]
    statement = next(filter(is_about_a_result, described), None)
    for result in missing:
        ask = f"Say of the result {result.wanted}."
        if statement or missing != results:
            yield unsure("result_unrecognised", ask, statement)
        else:
            yield Doubt(kind="result_missing", text=ask)


def is_about_a_result(statement: Statement) -> bool:
    return statement.role == "outputs" or says("{gives}", statement.text)


def _about_results(spec: Specification) -> Iterator[Statement]:
    """Everything from where it says what is returned or, without a label, from the last argument."""
    is_reached = False
    for statement in spec.statements:
        is_result = is_about_a_result(statement)
        is_reached |= is_result and not cited(statement.text)
        if statement.role not in ("title", "purpose") and not spec.under("outputs"):
            is_reached |= ARGUMENTS[spec.function][-1] in statement.text
        is_argument = statement.role == "inputs" and has_shape(statement.text)
        if is_result or (is_reached and not is_argument and statement.role != "invariants"):
            yield statement


def history_length(spec: Specification, code_has_start: bool | None) -> Doubt | None:
    if spec.function != "run_em" or code_has_start is None:
        return None
    statements = spec.under("outputs", "interface", "prose", "invariants")
    with_start = [s for s in statements if says("{count_plus_one}", s.text)]
    without = [s for s in statements if says("{count_alone}", s.text)]
    if code_has_start and without and not with_start and not says("{start_besides}", without[0].text):
        text = "This gives the history num_iterations entries, but your run_em returns one more."
        return Doubt(kind="code_has_other_length", text=text, statement=without[0])
    if not code_has_start and with_start and not without:
        text = "This gives the history num_iterations + 1 entries, but your run_em returns one fewer."
        return Doubt(kind="code_has_other_length", text=text, statement=with_start[0])
    return None
