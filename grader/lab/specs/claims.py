"""Which of the vocabulary's claims a statement makes, and which it denies."""

import re
from functools import lru_cache
from typing import NamedTuple

from grader.lab.specs.models import Doubt, Part, Statement
from grader.lab.specs.vocabulary import Claim, pattern, says, vocabulary

OUTSIDE_BRACKETS = r"(?![^()\[\]{}]*[)\]}])"
AND = r"(?<!between \d )(?<!between zero )and"
CONJUNCTION = rf",? (?:{AND}|but|so|because|since|while|whereas|with(?= (?:no|each|every) )) "
COMMA = r", (?![^,;]{0,15},? ?\bn?or\b)"  # a negation reaches through "negative, infinite or NaN"
CLAUSE_BREAK = re.compile(
    rf"; |: (?!one|1)| \| |(?<=[a-z]{{3}}) - (?=[a-z]{{2}})|(?:{CONJUNCTION}|{COMMA}){OUTSIDE_BRACKETS}"
)


class Bearing(NamedTuple):
    """How some statements stand to what is known."""

    support: list[Statement]
    contradictions: list[Doubt]


def bearing(function: str, part: Part, statements: list[Statement]) -> Bearing:
    found = Bearing([], [])
    for name, claim in vocabulary().claims.items():
        if claim.part != part or function not in claim.functions:
            continue
        for statement in statements:
            is_asserted = stance(claim, statement.text)
            if is_asserted and claim.is_true and statement not in found.support:
                found.support.append(statement)
            elif is_asserted is not None and is_asserted != claim.is_true:
                text = f"This seems false. {claim.truth}"
                found.contradictions.append(Doubt(kind=name, text=text, statement=statement))
    return found


def stance(claim: Claim, sentence: str) -> bool | None:
    """True if the sentence asserts the claim, False if it denies it, and None if it does neither plainly."""
    if claim.about and not says(claim.about, sentence):
        return None
    stances = set()
    for clause in _clauses(sentence):
        for wordings, meaning in ((claim.wordings, True), (claim.opposites, False)):
            match = pattern(*wordings).search(clause)
            if not match or says(claim.unless, clause):
                continue
            is_negated = len(pattern("{negation}").findall(clause, 0, match.end())) % 2 == 1
            is_asserted = meaning != is_negated
            if is_asserted == claim.is_true or not _is_excused(claim, clause, sentence):
                stances.add(is_asserted)
    if len(stances) == 2:  # "finite, where densities underflow"
        return claim.is_true
    return stances.pop() if stances else None


def _is_excused(claim: Claim, clause: str, sentence: str) -> bool:
    """`A fall is a bug` contradicts nothing. `It may fall` does, unless it says why."""
    if says("{possibly}", clause):
        return not claim.is_true or says("{excuse}|{hedge}", sentence)
    return says("{hedge}", clause)


@lru_cache(1024)
def _clauses(sentence: str) -> list[str]:
    return CLAUSE_BREAK.split(pattern("{aside}").sub("", sentence))
