"""Part 3 of a specification: something known to be true of the output, and nothing known to be false."""

from collections.abc import Collection

from grader.lab.specs.claims import bearing
from grader.lab.specs.models import Doubt, Specification, Statement, Verdict
from grader.lab.specs.shapes import shapes_in
from grader.lab.specs.vocabulary import says, vocabulary


def judge_invariants(spec: Specification, changed_arguments: Collection[str]) -> Verdict:
    labelled = spec.under("invariants")
    unlabelled = _about_the_output(spec)
    support, contradictions = bearing(spec.function, "invariants", labelled or unlabelled)
    for statement in spec.statements if changed_arguments else ():
        if says("{inputs_untouched}", statement.text):
            names = " and ".join(sorted(changed_arguments))
            text = f"This says that the inputs are left alone, but your code changes {names}."
            contradictions.append(Doubt(kind="code_changes_inputs", text=text, statement=statement))
    if support or contradictions:
        return Verdict(evidence=labelled or support, doubts=contradictions)
    ask = f"State an invariant of the output, such as {vocabulary().functions[spec.function].invariant}."
    attempts = labelled or [s for s in unlabelled if not shapes_in(s.text) and says("{promise}", s.text)]
    if not attempts:
        return Verdict(evidence=[], doubts=[Doubt(kind="invariant_missing", text=ask)])
    is_of_the_lab = any(says("{lab_word}", statement.text) for statement in attempts)
    kind = "invariant_unrecognised" if is_of_the_lab else "invariant_off_topic"
    doubt = Doubt(kind=kind, text=ask, statement=attempts[0], seems_wrong=not is_of_the_lab)
    return Verdict(evidence=attempts, doubts=[doubt])


def _about_the_output(spec: Specification) -> list[Statement]:
    """Without a label: what is said of the results, follows the last shape, or sounds like a promise."""
    last_shape = max(
        (i for i, s in enumerate(spec.statements) if shapes_in(s.text)), default=len(spec.statements)
    )
    has_results = bool(spec.on("out"))
    found = []
    for index, statement in enumerate(spec.statements):
        is_argument = statement.side == "in" and (statement.role == "inputs" or shapes_in(statement.text))
        if statement.role == "title" or (is_argument and (has_results or index < last_shape)):
            continue
        is_result = statement.side == "out" and statement.role != "purpose"
        if is_result or index >= last_shape or says("{promise}", statement.text):
            found.append(statement)
    return found
