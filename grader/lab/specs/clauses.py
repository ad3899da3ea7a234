"""Cuts a specification's text wherever it turns from what goes in to what comes out."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from grader.lab.specs.claims import either
from grader.lab.specs.models import Specification

Side = Literal["in", "out", "both", "other"]  # other: the purpose, the invariants or the signature
GIVES = either(
    r"\b(?:returns?|returning|outputs?|produces|yields|delivers|reports|it gives|out comes?)\b",
    r"\b(?:gives?|hands?|gets?|sends?|spits?) (?:\w+ )?(?:back|out)\b|\b(?:I|we) (?:get|obtain)\b",
    r"\b(?:the|its) (?:result|answer|return value)s?\b|\bcomes? (?:back|out) (?:is|are|as)\b",
    r"\bwhat comes (?:back|out)\b|\bback comes?\b",
)
TAKES = either(
    r"\b(?:going in|takes|accepts|receives|expects|given|needs|inputs?|arguments?|pass(?:es)? (?:it"
    r"|in)|(?:give"
    r"|feed) it)\b"
)
REFERENCE = either(
    r"\b(?:as|like) (?:in|for|on|above|before|under|described|defined|given|the input|they|inputs?)\b",
    r"\bsame\b|\bsee\b(?! (?:eq|\(\d))|\bidentical|\bditto|unchanged|unaltered|\bcf\b|\babove\b|\busual\b",
    r"\b(?:given|defined|described|listed) (?:under|in|for)|match(?:es|ing)? (?:the|those)",
    r"\b(?:from|of|by|with|in|for|under) (?:e_step|m_step|log_likelihood|run_em)|\b(?:e_step|m_step)'s",
    r"(?:shaped?s?|sized?s?) (?:like|as)|shapes? (?:they|it)\b",
)
SCALAR = (
    r"(?i)\bfloat(32|64)?\b|scalar|\bdouble\b|\ba real\b|shape \(\)|0-d|in R\b(?!\^)"
    r"|(single|one|a|real|plain|point|finite) (real |python )?(number|value)\b"
)
SENTENCE_END = re.compile(r"(?<![Ee]q)(?<![Ee]q[sn])(?<![Ee]qns)(?<!e\.g)(?<!i\.e)(?<!incl)(?<!\.)\. (?=\w)")
ARROW = re.compile(r"(?:^|(?<=\)) ?)->")
TURNS_TO_RESULT = either(r"\) ?->", rf"(?:^|[.;] )(?:(?:it|the function|this|and|you) )?(?:{GIVES.pattern})")
OPENING_SIDE: dict[str, Side] = {"inputs": "in", "outputs": "out", "prose": "in", "interface": "in"}


class Clause(NamedTuple):
    line: int
    text: str
    side: Side


def sentences(text: str) -> list[str]:
    return SENTENCE_END.split(text)


def clauses(spec: Specification) -> Iterator[Clause]:
    side: Side = "in"
    role = None
    for passage in spec.written():
        # In prose, "It returns:" also governs the list that follows it.
        if (
            passage.role != role
            or passage.role not in ("prose", "interface", "inputs")
            or (role == "inputs" and side != "out")
        ):
            side = OPENING_SIDE.get(passage.role, "other")
        role, line = passage.role, passage.line
        if role == "interface" and re.match(r"(?i)out\b", passage.text):
            side = "out"
        is_fixed = role in ("outputs", "invariants")
        if is_fixed or (role == "inputs" and not TURNS_TO_RESULT.search(passage.text)):
            yield Clause(line, passage.text, side)
            continue
        is_aside = role in ("purpose", "signature")
        for sentence in sentences(passage.text):
            gives = GIVES.search(sentence) or ARROW.search(sentence)
            takes = (TAKES.match if is_aside else TAKES.search)(sentence)
            if re.search(r"\b(is|are) returned", sentence):
                side = "out"
            elif gives:
                yield Clause(line, sentence[: gives.start()], "in" if takes else side)
                takes_later = TAKES.search(sentence, gives.end()) and not TAKES.search(
                    sentence, 0, gives.start()
                )
                yield Clause(line, sentence[gives.start() :], "both" if takes_later else "out")
                side = "other" if is_aside and side == "other" else "out"
                continue
            elif takes and not REFERENCE.search(sentence):
                side = "in"
            yield Clause(line, sentence, side)
