"""Which students' work comes up under a question, in which order, and grouped how."""

import re
import zlib
from collections import Counter

import numpy as np

from grader.desk.cards import Card
from grader.desk.classroom import Classroom
from grader.desk.questions import Question, question_of
from grader.result import EARNS_POINTS

CARDS_ON_A_SHEET = 12
WORD_BUCKETS = 512

Screen = list[Card]


def screens_to_mark(classroom: Classroom, question: Question) -> list[Screen]:
    cards = []
    for submission in classroom.graded:
        cards += classroom.marked(submission).cards.get(question.name, [])
    size = CARDS_ON_A_SHEET if question.is_marked_in_sheets else 1
    return _in_screens(_arranged(classroom, question, cards), size)


def screens_to_skim(classroom: Classroom, question: Question) -> list[Screen]:
    """With those that are decided. Right code is left out, since it leaves nothing to look at."""
    cards = []
    for result in classroom.results():
        for check in result.checks:
            is_right_code = question.is_code and check.status in EARNS_POINTS
            if check.max_points and not is_right_code and question_of(check.id) == question.name:
                cards.append(Card(result.submission, check.id))
    return _in_screens(_arranged(classroom, question, cards), CARDS_ON_A_SHEET)


def _in_screens(cards: list[Card], size: int) -> list[Screen]:
    return [cards[start : start + size] for start in range(0, len(cards), size)]


def _arranged(classroom: Classroom, question: Question, cards: list[Card]) -> list[Card]:
    """The largest group comes first, and cards that have none last. Within each, like follows like."""
    if question.is_plot:
        cards = [card._replace(group=_draw_of(classroom, card)) for card in cards]
    texts = [classroom.graded[card.submission].texts.get(card.item, "") for card in cards]
    if any(texts):
        cards = [cards[position] for position in _like_after_like(texts)]
    sizes = Counter(card.group for card in cards if card.group)
    return sorted(cards, key=lambda card: (-sizes[card.group], card.group))


def _draw_of(classroom: Classroom, card: Card) -> str:
    """Empty where the student's results are nobody else's."""
    draw = classroom.graded[card.submission].usual_draws.get(card.deliverable)
    return f"Draw {draw} of the data" if draw else ""


def _like_after_like(texts: list[str]) -> list[int]:
    """An order in which each text is followed by the most similar one that is left."""
    has_word = np.zeros((len(texts), WORD_BUCKETS), np.float32)
    for row, text in zip(has_word, texts, strict=True):
        words = set(re.findall(r"\w{3,}", text.lower()))
        row[[zlib.crc32(word.encode()) % WORD_BUCKETS for word in words]] = 1
    rarity = np.log((len(texts) + 1) / (has_word.sum(axis=0) + 1))
    weights = has_word * rarity
    weights /= np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1e-9)
    likeness = weights @ weights.T
    order = [0]
    while len(order) < len(texts):
        likeness[:, order[-1]] = -1  # so that it is not picked again
        order.append(int(likeness[order[-1]].argmax()))
    return order
