"""Part 1 of a specification: it is about this function, and cites its equations."""

import re
from functools import lru_cache
from itertools import chain, takewhile

from grader.lab.specs.claims import bearing
from grader.lab.specs.models import Doubt, Leaning, Specification, Statement, Verdict, unsure
from grader.lab.specs.sections import NAME
from grader.lab.specs.shapes import has_shape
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
    """The purpose is what is labelled so, the prose before the shapes, and whatever cites an equation."""
    opening = list(takewhile(lambda statement: not has_shape(statement.text), spec.under("prose")))
    summary = spec.under("purpose") + opening
    is_citing = any(cited(statement.text) for statement in summary)
    others = spec.under("title", "prose") if is_citing else spec.statements
    summary += [statement for statement in others if statement not in summary and cited(statement.text)]
    doubts = bearing(spec.function, "purpose", summary).contradictions
    if odd := next((statement for statement in summary if says("{perverse}", statement.text)), None):
        text = f"Say only what {spec.function} computes. Some of this sounds like another job."
        doubts.append(unsure("purpose_doubtful", text, odd))
    return Verdict(evidence=summary, doubts=doubts + _topic(spec, summary) + _equations(spec, summary))


@lru_cache(1024)
def cited(text: str) -> frozenset[int]:
    if says(r"equation|formula|\beqn?s?\b", text):
        text = pattern(rf"\b({'|'.join(SPELLED)})\b").sub(lambda word: str(SPELLED[word[0].lower()]), text)
    numbers: set[int] = set()
    for citation in pattern(CITATION).findall(text):
        numbers.update(map(int, re.findall(r"\d+", citation)))
        for first, last in re.findall(rf"(\d+)\)?\s?(?:{THROUGH})\s?\(?(?=(\d+))", citation):
            numbers.update(range(int(first), int(last)))
    return frozenset(numbers)


def _topic(spec: Specification, summary: list[Statement]) -> list[Doubt]:
    ask = f"Say what {spec.function} computes, in the handout's terms."
    if not summary:
        return [Doubt(kind="purpose_missing", text=ask)]
    text = " ".join(statement.text for statement in summary).replace(spec.function, "")
    topic = vocabulary().functions[spec.function].topic
    known = {
        match[0].lower()
        for match in chain(pattern(topic).finditer(text), pattern("{lab_word}").finditer(text))
    }
    is_chance = len(known) == 1 and pattern("{everyday_word}").fullmatch(min(known))
    if says(topic, text) and not is_chance:
        return []
    for wording in (CITATION, NAME.pattern, "{filler}", topic):
        text = pattern(wording).sub("", text)
    if not re.search(
        r"[^\W\d]{3}", text
    ):  # "Evaluates equation (3)" has no word on the topic, and none off it
        return []
    kind = "purpose_unrecognised" if known else "purpose_off_topic"
    return [
        Doubt(kind=kind, text=ask, statement=summary[0], leaning=Leaning.RIGHT if known else Leaning.WRONG)
    ]


def _equations(spec: Specification, summary: list[Statement]) -> list[Doubt]:
    known = vocabulary().functions[spec.function]
    wanted = ", ".join(f"({number})" for number in known.equations)
    here = {number for statement in summary for number in cited(statement.text)}
    statement = next((s for s in summary if cited(s.text)), summary[0] if summary else None)
    foreign = here - set(known.equations) - set(known.related)
    if foreign and not here >= set(known.equations):
        text = f"Cite {wanted} of the handout. {spec.function} does not rest on ({min(foreign)})."
        return [Doubt(kind="equation_wrong", text=text, statement=statement)]
    if any(here.issuperset(numbers) for numbers in known.enough):
        return []
    ask = f"Cite the handout's equations by number: {wanted}."
    words = " ".join(statement.text for statement in summary)
    # run_em and estimate_order have no equation of their own, so naming their steps may be enough.
    names_its_steps = spec.function in ("run_em", "estimate_order") and len(set(NAME.findall(words))) > 1
    numbers = "|".join(map(str, known.equations))
    in_another_form = re.search(rf"(?<![\w.-])({numbers})(?!\w|\.\d)|\b12\.\d", words)
    if names_its_steps or in_another_form:
        return [Doubt(kind="equation_unrecognised", text=ask, statement=statement, leaning=Leaning.RIGHT)]
    return [Doubt(kind="equation_missing", text=ask, statement=statement)]
