"""D13: which text answers which of the six questions."""

import re
from itertools import combinations

from grader.documents.blocks import Block
from grader.lab.handout import MAX_ORDER, TRUE_ORDER
from grader.lab.phrases import in_words
from grader.lab.report.deliverables import plain
from grader.lab.report.labels import opened_by
from grader.lab.report.patterns import COST, FUNCTION, ORDER_ABOVE

QUESTIONS = {
    1: "Why a start from the merged fit beats random means",
    2: "What the spread of the final costs says about the likelihood",
    3: "How the added term bounds the likelihood, and at what price",
    4: "What the estimated order does as the data grows",
    5: "An advantage and a risk of warm starts",
    6: "Which specification needed revising",
}
# An answer's likeness to a question is the number of these that it holds.
TOPICS = {
    1: [
        rf"(?:\bm ?= ?|order[ -]){ORDER_ABOVE}|\b{ORDER_ABOVE}[ -]c"
        rf"|\b(?:{in_words(TRUE_ORDER + 1)}|{in_words(MAX_ORDER)})\b",
        r"merg|fus",
        r"random",
        r"means|cent(?:er|re)s",
        r"already|each (?:\w+ )?(?:blob|cluster|group|class)",
    ],
    2: [
        r"surface|landscape",
        (r"local (?:max|min|opt)|multi-?modal|bumpy|peak|hill|summit" r"|basin|concave"),
        r"spread|apart|range|\bgap\b|bands|differ",
        COST,
    ],
    3: [
        r"epsilon|[εϵ]|\beps|1e-0?6|10 ?\^?-6|ridge|diagonal|regulari|floor",
        r"infinit|∞|bound|blow|diverg",
        (r"singular|collaps|shrink|determinant|(?:single" r"|one) (?:point|sample)"),
        r"price|bias|exact|inflat|slightly",
    ],
    4: [
        (r"more (?:data|samples|points)|\bas n\b|n ?(?:→|->|grows|increases)" r"|larger? (?:n\b|sample)"),
        r"consisten|converge|lock|settle|tends",
        r"log ?\(?n|logarithm|linear",
        r"penalt",
        r"true (?:order|m\b|number)|real number",
    ],
    5: [
        r"warm",
        (r"advantage|benefit|\bplus\b|\bpro\b|\bgood:|upside|\bsaves?\b" r"|\bfast|cheap"),
        r"risk|danger|drawback|downside|minus\b|\bcon\b|\bbad:",
        r"inherit|greedy|propagat|undo|carrie|previous|earl(?:y|ier)",
    ],
    6: [
        r"\bspec|contract|draft",
        FUNCTION.replace("|mdl", "").replace("log[_ ]l", "log_l"),
        (r"revis|rewr|forgot|omit|lack|left out|never (?:said|ment)|missing" r"|silent|added"),
        r"\bai\b|assistant|generated",
    ],
}
MARKER = re.compile(
    r"\W*(?:d?13\W{1,2})?(?:(?:q(?:uestion)?|a(?:nswer)?)\.? ?#?([1-6])\b|([1-6]|[a-f]|iv|vi?"
    r"|i{1,3})(?:[.):]| \|)(?!\d))|\W*d?13\.([1-6])\b"
)
NUMBERS = {
    name: n
    for names in ("123456", "abcdef", ["i", "ii", "iii", "iv", "v", "vi"])
    for n, name in enumerate(names, 1)
}
MIN_ANSWER_WORDS = 6
MAX_PASSAGES = 40


def find_answers(blocks: list[Block]) -> dict[int, list[Block]]:
    """The blocks of each question that has an answer."""
    body = [block for block in blocks if block.kind != "figure" and not _is_title(block)]
    numbered = _by_number(body)
    if len(numbered) >= 3:
        passages = list(numbered.values())
        # Numbers that run on without a gap may have closed up over a question that was left out.
        is_closed_up = sorted(numbered) == list(range(1, len(numbered) + 1)) and len(numbered) < len(
            QUESTIONS
        )
        answers = _by_topic(passages) if is_closed_up else numbered
    else:
        answers = _by_topic(_passages(body))
    return {number: own for number, own in answers.items() if _is_answered(own)}


def _is_title(block: Block) -> bool:
    return block.kind == "heading" and bool(opened_by(block)) and not _number(block)


def _number(block: Block) -> int | None:
    marker = MARKER.match(plain(block.text))
    return NUMBERS[marker[1] or marker[2] or marker[3]] if marker else None


def _by_number(blocks: list[Block]) -> dict[int, list[Block]]:
    answers: dict[int, list[Block]] = {}
    current = None
    for block in blocks:
        number = _number(block)
        if (
            number
            and number not in answers
            and not (block is blocks[0] and block.kind == "heading" and number > 1)
        ):
            current = answers[number] = []
        if current is not None:
            current.append(block)
    return answers


def _passages(blocks: list[Block]) -> list[list[Block]]:
    """Paragraphs, each with the heading above it and what runs on from it over a page's end."""
    passages: list[list[Block]] = []
    for block in blocks:
        before = passages[-1][-1] if passages else None
        runs_on = before and not block.emphasis and block.text[:1].islower() and before.text[-1:] not in ".!"
        if (
            before
            and block.kind != "heading"
            and (runs_on or before.kind == "heading" or before.text.endswith("?"))
        ):
            passages[-1].append(block)
        else:
            passages.append([block])
    return [passage for passage in passages if _is_answered(passage)][:MAX_PASSAGES]


def _by_topic(passages: list[list[Block]]) -> dict[int, list[Block]]:
    texts = [" ".join(plain(block.text) for block in passage) for passage in passages]
    scores = [
        {n: sum(bool(re.search(cue, text)) for cue in cues) for n, cues in TOPICS.items()} for text in texts
    ]
    # Each passage goes to its likeliest question, unless it is nearly as likely that they are in order.
    numbers = [max(score, key=score.__getitem__) for score in scores]
    if len(passages) <= len(QUESTIONS):
        in_order = max(
            combinations(QUESTIONS, len(passages)), key=lambda option: _total(scores, list(option))
        )
        if _total(scores, list(in_order)) >= _total(scores, numbers) - 3:
            numbers = list(in_order)
    answers: dict[int, list[Block]] = {}
    for number, passage in zip(numbers, passages, strict=True):
        answers.setdefault(number, []).extend(passage)
    # One paragraph may hold several answers.
    for number in QUESTIONS.keys() - answers.keys():
        for score, passage in zip(scores, passages, strict=True):
            if score[number] >= 3 and len(passages) != len(QUESTIONS) - 1:
                answers.setdefault(number, passage)
    return answers


def _total(scores: list[dict[int, int]], numbers: list[int]) -> int:
    return sum(score[number] for score, number in zip(scores, numbers, strict=True))


def _is_answered(blocks: list[Block]) -> bool:
    """It has words of its own, beyond the question and its title."""
    texts = [block.text.removeprefix(block.emphasis) for block in blocks]
    own = re.sub(r"[^.!?]*\?", "", " ".join(texts)[:3000])
    return len(re.findall(r"[^\W\d]{2,}", own)) >= MIN_ANSWER_WORDS
