"""Part 1 of a specification: what the function does, with the right equation numbers."""

import re
from typing import NamedTuple

from grader.lab.specs.models import Gap, Passage, Specification
from grader.lab.specs.sections import NAME


class Equations(NamedTuple):
    enough: list[set[int]]  # any one of these sets will do
    full: set[int]
    related: set[int]


EQUATIONS = {
    "e_step": Equations([{6}], {6}, {1, 2}),
    "m_step": Equations([{8}], {7, 8}, {4, 5, 6}),
    "log_likelihood": Equations([{3}], {3}, {1, 2}),
    "run_em": Equations([{3}, {6}, {7}, {8}], {6, 7, 8}, {1, 2, 3, 11}),
    "mdl": Equations([{12}], {12, 13}, {1, 2, 3}),
    "merge_closest": Equations([{14, 15}, {14, 16}], {14, 15, 16}, {12}),
    "estimate_order": Equations([{12}, {14}], {12, 14, 15, 16}, {3, 6, 7, 8, 11, 13}),
}
NUMBER = r"[(#]?\d{1,2}(?!\d|\.\d|e-)\)?"
JOINED = rf"(?:\s?(?:(?=\()|,|,? and|&|-+|/|\+|to|through|thru|then|\.\.)\s?{NUMBER})*"
CITATION = re.compile(
    rf"(?i)\b(?:eq(?:uation|n)?s?|formulas?|formulae)\.?\s?#?(?:numbers?)?:?\s?({NUMBER}{JOINED})"
    rf"|(?<![\w^)])(?!^\([1-3]\) (?-i:[A-Z]))(\(\d{{1,2}}(?:\s?[-,]\s?\d{{1,2}})*\){JOINED})"
    rf"|^(\d{{1,2}}{JOINED})\W*$"
)


def cited(passages: list[Passage]) -> set[int]:
    numbers: set[int] = set()
    for match in (match for passage in passages for match in CITATION.finditer(passage.text)):
        group = match[1] or match[2] or match[3]
        numbers.update(map(int, re.findall(r"\d+", group)))
        for first, last in re.findall(r"(\d+)\)?\s?(?:-+|to|through|thru|\.\.)\s?\(?(\d+)", group):
            numbers.update(range(int(first), int(last)))
    return numbers


def _listed(numbers: set[int]) -> str:
    return ", ".join(f"({number})" for number in sorted(numbers))


def purpose_gaps(spec: Specification) -> list[Gap]:
    enough, full, related = EQUATIONS[spec.function]
    statement = spec.written("purpose", "prose")
    line = next((passage.line for passage in statement if cited([passage])), spec.line_of("purpose", "prose"))
    wanted = f"equation{'s' * (len(full) > 1)} {_listed(full)}"
    words = re.findall(r"[A-Za-z]{3,}", " ".join(CITATION.sub("", passage.text) for passage in statement))
    is_stated = len(set(words) - {spec.function, *spec.function.split("_")}) >= 2
    if not is_stated and (
        spec.written("purpose") == []
        and any(p.role == "purpose" for p in spec.passages)
        or not cited(spec.written())
    ):
        return [Gap(line=line, text=f"Say what {spec.function} does, citing {wanted}.")]
    here, anywhere = cited(statement), cited(spec.written())
    foreign = here - full - related
    if foreign and not full <= here and not (spec.function == "estimate_order" and {12, 14} <= here):
        return [Gap(line=line, text=f"{spec.function} rests on {wanted}, not on {_listed(foreign)}.")]
    if any(numbers <= anywhere for numbers in enough):
        return []
    text = " ".join(passage.text for passage in statement)
    # run_em and estimate_order have no equation of their own, so naming their steps may be enough.
    by_reference = spec.function in ("run_em", "estimate_order") and len(set(NAME.findall(text))) > 1
    from_the_book = re.search(r"\b12\.\d+", text)
    in_another_form = any(re.search(rf"(?<![\w.-]){number}(?!\w|\.\d)", text) for number in full)
    uncertain = bool(anywhere & full or in_another_form or from_the_book or (by_reference and not anywhere))
    return [
        Gap(
            line=line,
            text=f"Cite {wanted}"
            + f", not only {_listed(anywhere)}." * bool(anywhere)
            + "." * (not anywhere),
            is_certain=not uncertain,
        )
    ]
