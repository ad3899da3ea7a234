"""Which students' work comes up under a question, in which order, and grouped how."""

import re
import zlib
from collections import Counter
from typing import NamedTuple

import numpy as np

from grader.desk.cards import Card
from grader.desk.classroom import Classroom
from grader.desk.questions import CODE, SHEET, Question, question_of
from grader.result import Result

WORD_BUCKETS = 512


class Progress(NamedTuple):
    open: int
    total: int


def progress(classroom: Classroom) -> dict[str, Progress]:
    """Counted in cards, by question."""
    still_open: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for submission in classroom.graded:
        now, at_first = classroom.view(submission).cards, classroom.unmarked_cards(submission)
        still_open.update({name: len(cards) for name, cards in now.items()})
        total.update(
            {name: max(len(now.get(name, [])), len(at_first.get(name, []))) for name in now | at_first}
        )
    return {name: Progress(still_open[name], count) for name, count in total.items()}


def screens(classroom: Classroom, question: Question, includes_decided: bool) -> list[list[Card]]:
    if includes_decided:
        cards = [card for result in classroom.results() for card in _every_card(result, question)]
    else:
        cards = [
            card for name in classroom.graded for card in classroom.view(name).cards.get(question.name, [])
        ]
    if question.is_plot:
        cards = [card._replace(group=_draw_of(classroom, card)) for card in cards]
    texts = [classroom.graded[card.submission].texts.get(card.item, "") for card in cards]
    if any(texts):
        cards = [cards[position] for position in _like_after_like(texts)]
    sizes = Counter(card.group for card in cards)
    cards.sort(key=lambda card: (not card.group, -sizes[card.group], card.group))
    size = SHEET if includes_decided else question.per_screen
    return [cards[start : start + size] for start in range(0, len(cards), size)]


def _every_card(result: Result, question: Question) -> list[Card]:
    checks = [check for check in result.checks if check.max_points and question_of(check.id) == question.name]
    if question.name == CODE:  # right code leaves nothing to look at
        checks = [check for check in checks if check.status not in ("passed", "carried")]
    return [Card(result.submission, check.id) for check in checks]


def _draw_of(classroom: Classroom, card: Card) -> str:
    """Empty where the student's results are nobody else's."""
    draw = classroom.graded[card.submission].usual_draws.get(card.item.split(".")[1])
    return f"Draw {draw} of the six usual ones" if draw else ""


def _like_after_like(texts: list[str]) -> list[int]:
    """An order in which each text is followed by the most similar one that is left."""
    counts = np.zeros((len(texts), WORD_BUCKETS), np.float32)
    for row, text in zip(counts, texts, strict=True):
        row[[zlib.crc32(word.encode()) % WORD_BUCKETS for word in re.findall(r"\w{3,}", text.lower())]] = 1
    weights = counts * np.log((len(texts) + 1) / (counts.sum(axis=0) + 1))
    weights /= np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1e-9)
    likeness = weights @ weights.T
    order = [0]
    for _ in texts[1:]:
        likeness[:, order[-1]] = -1
        order.append(int(likeness[order[-1]].argmax()))
    return order
