"""Finds the numbers of the handout's equations in text."""

import re

from grader.lab.specs.vocabulary import pattern, says

SPELLED = {"three": 3, "six": 6, "seven": 7, "eight": 8, "twelve": 12, "thirteen": 13}
SPELLED |= {"fourteen": 14, "fifteen": 15, "sixteen": 16}


def cited(text: str) -> set[int]:
    if says(r"equation|formula|\beqn?s?\b", text):
        text = pattern(rf"\b({'|'.join(SPELLED)})\b").sub(lambda word: str(SPELLED[word[0].lower()]), text)
    numbers: set[int] = set()
    for citation in pattern("{citation}").findall(text):
        numbers.update(map(int, re.findall(r"\d+", citation)))
        for first, last in pattern(r"(\d+)\)?\s?{through}\s?\(?(?=(\d+))").findall(citation):
            numbers.update(range(int(first), int(last)))
    return numbers
