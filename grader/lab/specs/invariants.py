"""Part 3 of a specification: something known to be true of the output, and nothing known to be false."""

from collections.abc import Collection, Iterator

from grader.lab.specs.claims import bearing, has_unknown_claim
from grader.lab.specs.models import Doubt, Leaning, Specification, Statement, Verdict, unsure
from grader.lab.specs.purpose import cited
from grader.lab.specs.results import is_about_a_result
from grader.lab.specs.shapes import has_shape
from grader.lab.specs.vocabulary import says, vocabulary


def judge_invariants(spec: Specification, changed_arguments: Collection[str]) -> Verdict:
    labelled = spec.under("invariants")
    candidates = labelled or list(_about_the_output(spec))
    support, doubts = bearing(spec.function, "invariants", candidates)
    if not labelled and not support:  # it may come first, where the purpose usually is
        early = [s for s in spec.under("prose") if s not in candidates and _could_be_an_invariant(s)]
        support, doubts = bearing(spec.function, "invariants", candidates + early)
    for statement in spec.statements if changed_arguments else ():
        if says("{inputs_untouched}", statement.text):
            names = " and ".join(sorted(changed_arguments))
            text = f"This says that the inputs are left alone, but your code changes {names}."
            doubts.append(Doubt(kind="code_changes_inputs", text=text, statement=statement))
    if support and not doubts:
        text = "Part of this is not a known invariant. Keep it only if it holds for every valid input."
        for statement in labelled or [
            s for s in support if not has_shape(s.text) and not is_about_a_result(s)
        ]:
            if has_unknown_claim(spec.function, statement.text):
                doubts.append(unsure("invariant_doubtful", text, statement))
    if support or doubts:
        return Verdict(evidence=labelled or support, doubts=doubts)
    ask = f"State an invariant of the output, such as {vocabulary().functions[spec.function].invariant}."
    attempts = labelled or list(filter(_could_be_an_invariant, candidates))
    if not attempts:
        return Verdict(evidence=[], doubts=[Doubt(kind="invariant_missing", text=ask)])
    is_likely = any(says("{lab_word}" if labelled else "{promise}", s.text) for s in attempts)
    leaning = Leaning.RIGHT if is_likely else Leaning.UNSURE
    doubt = Doubt(kind="invariant_unrecognised", text=ask, statement=attempts[0], leaning=leaning)
    return Verdict(evidence=attempts, doubts=[doubt])


def _about_the_output(spec: Specification) -> Iterator[Statement]:
    """Without a label: the results, what follows the last shape, and what sounds like a promise."""
    last_shape = max((i for i, s in enumerate(spec.statements) if has_shape(s.text)), default=0)
    for index, statement in enumerate(spec.statements):
        if statement.role == "title" or (statement.role == "inputs" and spec.under("outputs")):
            continue
        is_result = is_about_a_result(statement) and not cited(statement.text)
        if (
            index >= last_shape
            or is_result
            or (statement.role != "inputs" and says("{promise}", statement.text))
        ):
            yield statement


def _could_be_an_invariant(statement: Statement) -> bool:
    """It is not plainly one of the other parts."""
    if says("{promise}", statement.text):
        return True
    is_entry = has_shape(statement.text) or says(r"{scalar}|{collection}|^\w+ ?[:|]|num_iter", statement.text)
    return not is_entry and not cited(statement.text) and len(statement.text.split()) > 3
