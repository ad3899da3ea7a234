"""What is returned besides the lab's arrays: a float, a history, or the search's record."""

import re
from collections.abc import Iterator

from grader.lab.functions import ARGUMENTS
from grader.lab.specs.claims import bearing
from grader.lab.specs.models import Specification, Statement
from grader.lab.specs.verdicts import Doubt, Leaning
from grader.lab.specs.vocabulary import says, vocabulary


def other_results(spec: Specification) -> Iterator[Doubt]:
    yield from bearing(spec.function, "shapes", spec.under("outputs")).contradictions
    results = vocabulary().functions[spec.function].results
    described = list(_about_results(spec)) if results else []
    words = {word for statement in described for word in re.findall(r"\w{2,}", statement.text)}
    defined = [row for row in spec.shared if re.split(r"\W", row)[0] in words - {"weights", "means"}]
    texts = [statement.text for statement in described] + defined
    missing = [wanted for wanted, wording in results.items() if not any(says(wording, t) for t in texts)]
    statement = next((statement for statement in described if statement.is_about_a_result), None)
    for wanted in missing:
        ask = f"Say of the result {wanted}."
        if statement or len(missing) < len(results):
            yield Doubt("result_unrecognised", ask, statement, Leaning.UNSURE)
        else:
            yield Doubt("result_missing", ask)


def _about_results(spec: Specification) -> Iterator[Statement]:
    """Everything from where it says what is returned or, without a label, from the last argument."""
    is_reached = False
    for statement in spec.statements:
        is_result = statement.is_about_a_result
        is_reached |= is_result and not statement.equations
        if statement.role not in ("title", "purpose") and not spec.under("outputs"):
            is_reached |= ARGUMENTS[spec.function][-1] in statement.text
        is_argument = statement.role == "inputs" and statement.has_shape
        if is_result or (is_reached and not is_argument and statement.role != "invariants"):
            yield statement


def history_length(spec: Specification, code_has_start: bool | None) -> Iterator[Doubt]:
    if spec.function != "run_em" or code_has_start is None:
        return
    statements = spec.under("outputs", "interface", "prose", "invariants")
    with_start = [s for s in statements if says("{count_plus_one}", s.text)]
    without = [s for s in statements if says("{count_alone}", s.text)]
    if code_has_start and without and not with_start and not says("{start_besides}", without[0].text):
        text = "This gives the history num_iterations entries, but your run_em returns one more."
        yield Doubt("code_has_other_length", text, without[0])
    elif not code_has_start and with_start and not without:
        text = "This gives the history num_iterations + 1 entries, but your run_em returns one fewer."
        yield Doubt("code_has_other_length", text, with_start[0])
