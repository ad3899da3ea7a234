"""Part 1 of a specification: it is about this function, and cites its equations."""

import re
from itertools import takewhile

from grader.lab.specs.claims import bearing
from grader.lab.specs.models import Doubt, Specification, Statement, Verdict
from grader.lab.specs.sections import NAME
from grader.lab.specs.shapes import shapes_in
from grader.lab.specs.vocabulary import pattern, says, vocabulary

SPELLED = {"three": 3, "six": 6, "seven": 7, "eight": 8} | {
    word: number for number, word in enumerate(["twelve", "thirteen", "fourteen", "fifteen", "sixteen"], 12)
}
NUMBER = r"[(#\[]?\d{1,2}(?!\d|\.\d|e-)[)\]]?"
THROUGH = r"-+|to|through|thru|\.\."
MORE = rf"(?:\s?(?:(?=\()|,|,? and|&|/|\+|;|then|{THROUGH})\s?{NUMBER})*"
AFTER_A_WORD = rf"\b(?:eq(?:uation|n)?s?|formulas?|formulae)\.?\s?#?(?:numbers?)?:?\s?{NUMBER}{MORE}"
IN_BRACKETS = rf"(?<![\w^)])(?!^\([1-3]\) (?-i:[A-Z]))\(\d{{1,2}}(?:\s?[-,]\s?\d{{1,2}})*\){MORE}"
ALONE = rf"^\d{{1,2}}{MORE}\W*$"
CITATION = f"{AFTER_A_WORD}|{IN_BRACKETS}|{ALONE}"


def judge_purpose(spec: Specification) -> Verdict:
    summary = _summary(spec)
    doubts = bearing(spec.function, "purpose", summary).contradictions
    return Verdict(evidence=summary, doubts=doubts + _topic(spec, summary) + _equations(spec, summary))


def cited(statements: list[Statement]) -> set[int]:
    numbers: set[int] = set()
    for statement in statements:
        for citation in pattern(CITATION).findall(_in_figures(statement.text)):
            numbers.update(map(int, re.findall(r"\d+", citation)))
            for first, last in re.findall(rf"(\d+)\)?\s?(?:{THROUGH})\s?\(?(?=(\d+))", citation):
                numbers.update(range(int(first), int(last)))
    return numbers


def _in_figures(text: str) -> str:
    if not says(r"equation|formula|\beqn?s?\b", text):
        return text
    return pattern(rf"\b({'|'.join(SPELLED)})\b").sub(lambda word: str(SPELLED[word[0].lower()]), text)


def _summary(spec: Specification) -> list[Statement]:
    """What is labelled as the purpose, and the prose that comes before the shapes or cites an equation."""
    prose = spec.under("prose")
    opening = list(takewhile(lambda statement: not shapes_in(statement.text), prose))
    citing = [s for s in spec.under("title", "prose") if s not in opening and cited([s])]
    summary = spec.under("purpose") + opening + citing
    if not spec.under("purpose") and not cited(summary):  # its label was not recognised
        summary += [
            s for s in spec.under("inputs", "outputs", "interface") if cited([s]) and not shapes_in(s.text)
        ]
    return summary or [statement for statement in spec.statements if cited([statement])]


def _topic(spec: Specification, summary: list[Statement]) -> list[Doubt]:
    ask = f"Say what {spec.function} computes, in the handout's terms."
    if not summary:
        return [Doubt(kind="purpose_missing", text=ask)]
    text = " ".join(statement.text for statement in summary).replace(spec.function, "")
    topic = vocabulary().functions[spec.function].topic
    known = {match[0].lower() for match in pattern(topic, "{lab_word}").finditer(text)}
    is_chance = len(known) == 1 and pattern("{everyday_word}").fullmatch(min(known))
    # "Evaluates equation (3)" has no word on the topic, and none off it.
    is_bare = not re.search(r"[^\W\d]{3}", pattern(CITATION, NAME.pattern, "{filler}", topic).sub("", text))
    if is_bare or (says(topic, text) and not is_chance):
        return []
    kind = "purpose_unrecognised" if known else "purpose_off_topic"
    return [Doubt(kind=kind, text=ask, statement=summary[0], seems_wrong=not known)]


def _equations(spec: Specification, summary: list[Statement]) -> list[Doubt]:
    known = vocabulary().functions[spec.function]
    wanted = ", ".join(f"({number})" for number in known.equations)
    here, anywhere = cited(summary), cited(spec.statements)
    statement = next((s for s in summary if cited([s])), summary[0] if summary else None)
    foreign = here - set(known.equations) - known.related
    if foreign and not here >= set(known.equations):
        text = f"Cite {wanted} of the handout. {spec.function} does not rest on ({min(foreign)})."
        return [Doubt(kind="equation_wrong", text=text, statement=statement)]
    if any(numbers <= (here or anywhere) for numbers in known.enough):
        return []
    ask = f"Cite the handout's equations by number: {wanted}."
    words = " ".join(statement.text for statement in summary)
    # run_em and estimate_order have no equation of their own, so naming their steps may be enough.
    names_its_steps = spec.function in ("run_em", "estimate_order") and len(set(NAME.findall(words))) > 1
    numbers = "|".join(map(str, known.equations))
    in_another_form = re.search(rf"(?<![\w.-])({numbers})(?!\w|\.\d)|\b12\.\d", words)
    if names_its_steps or in_another_form or anywhere >= set(known.equations):
        return [Doubt(kind="equation_unrecognised", text=ask, statement=statement, seems_wrong=False)]
    return [Doubt(kind="equation_missing", text=ask, statement=statement)]
