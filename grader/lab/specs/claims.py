"""Which of the vocabulary's claims a statement makes, and which it denies."""

import re
from functools import lru_cache
from typing import NamedTuple

from grader.lab.specs.models import Doubt, Leaning, Part, Statement
from grader.lab.specs.vocabulary import Claim, pattern, says, vocabulary

OUTSIDE_BRACKETS = r"(?![^()\[\]{}]*[)\]}])"
AND = r"(?<!between \d )(?<!between one )(?<!between zero )and"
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
        stances = [(statement, stance(claim, statement.text)) for statement in statements]
        agreeing = [statement for statement, is_asserted in stances if is_asserted == claim.is_true]
        if claim.is_true:
            found.support.extend(statement for statement in agreeing if statement not in found.support)
        for statement, is_asserted in stances:
            if is_asserted == (not claim.is_true):
                # A writer who also says the opposite has more likely been misread.
                leaning = Leaning.UNSURE if agreeing else Leaning.WRONG
                text = f"This seems false. {claim.truth}"
                found.contradictions.append(Doubt(kind=name, text=text, statement=statement, leaning=leaning))
    return found


def has_unknown_claim(function: str, sentence: str) -> bool:
    """Some part of it says something definite about the lab, which is neither known true nor harmless."""
    truths = [c for c in vocabulary().claims.values() if c.is_true and function in c.functions]
    for part in re.split(r"; |, and ", sentence):
        is_bold = says("{definite}", part) and not says("{harmless}", part) and not says("{hedge}", part)
        if is_bold and len(part.split()) > 2 and not any(stance(claim, sentence, part) for claim in truths):
            return True
    return False


def stance(claim: Claim, sentence: str, part: str = "") -> bool | None:
    """True if the sentence asserts the claim, False if it denies it, and None if it does neither plainly."""
    if claim.about and not says(claim.about, sentence):
        return None
    stances = set()
    for clause in _clauses(part or sentence):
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
