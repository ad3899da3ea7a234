"""The labels with which students mark the parts of a specification: before text, or above a column."""

import re
from functools import lru_cache

from grader.documents.blocks import Block
from grader.lab.specs.models import Role
from grader.lab.specs.vocabulary import pattern, says, vocabulary

NUMBERING = re.compile(
    r"(?i)[A-Z]?\d+(\.\d+)+\.? |(part )?(\(?([1-4]|[a-dq]|i{1,3})[.):]\s*)+(- )?|part \w+\W+|part\d_|\.\. "
)
LABEL_END = re.compile(r"\s?[:.?]+(\s|$)| [-|=]( |$)|$")
FIELD = re.compile(r"[:@\\](\w+)\b(?:\[in\])?:?\s*|:? ?(->|=>|<-)\s*")  # Sphinx, Doxygen, or an arrow
CAPITALS = re.compile(r"[A-Z]{2,}( [A-Z]{2,})*(?= )")
VALUE_NAMES = (
    "params",
    "parameters",
    "result",
    "results",
    "steps",
    "value",
)  # labels too, but not in lower case
MAX_LABEL_CHARACTERS = 90


def split_label(block: Block) -> tuple[Role | None, str]:
    """The role that the block's label gives, if it has one, and the text after the label."""
    return _split_label(block._replace(line=0, region=None))


@lru_cache(1024)
def _split_label(block: Block) -> tuple[Role | None, str]:
    if field := FIELD.match(block.text):
        return _role(field[1] or field[2]), block.text[field.end() :]
    numbering = NUMBERING.match(block.text)
    start = numbering.end() if numbering else 0
    text = block.text[start:]
    emphasis_end = len(block.emphasis) - start
    stops = (LABEL_END.search(text[:MAX_LABEL_CHARACTERS]), CAPITALS.match(text))
    ends = [stop.end() if stop.re is CAPITALS else stop.start() for stop in stops if stop]
    cuts = [(text[:end].rstrip(":.? "), text[end:]) for end in [*ends, emphasis_end] if end > 0]
    for words, rest in cuts:
        label, aside, remark = words.partition(" (")
        is_name = label in VALUE_NAMES and rest.strip(": ") and not re.search(r"\bY\b", rest)
        if not is_name and (role := _role(label)):
            is_citation = label.lower().startswith("eq")  # the word makes the numbers after it one
            return role, text if is_citation else f"{aside}{remark} {rest.lstrip(':.?|=- ')}".strip()
    for words, rest in cuts:
        if _looks_like_a_label(words, rest, block.kind == "heading" or len(words) <= emphasis_end):
            for role, keywords in vocabulary().label_words.items():
                if says(keywords, words):
                    return role, rest.lstrip(":.?|- ")
    return None, block.text


def _role(label: str) -> Role | None:
    label = label.replace("_", " ")
    return next(
        (role for role, words in vocabulary().labels.items() if pattern(words).fullmatch(label)), None
    )


def _looks_like_a_label(words: str, rest: str, is_marked: bool) -> bool:
    if re.search(r"[_=\d(]|^(Y|P|weights|means|covariances)\b|\b[Pp]re", words):
        return False
    if is_marked or rest.startswith("?"):
        return len(words.split()) <= 9
    if says(r"\b(is|are|has|always|never|an?|float|scalar|array)\b|[,\[]", words):  # a short statement
        return False
    if not rest.strip(" :-"):
        return len(words.split()) <= 5 and bool(rest.strip() or words[:1].isupper())
    return len(words.split()) <= 3 and words[:1].isupper() and rest.startswith((":", " -", " |"))
