"""Finds the numbers of the handout's equations in text."""

import re

from grader.lab.specs.vocabulary import pattern, says

SPELLED = {"three": 3, "six": 6, "seven": 7, "eight": 8, "twelve": 12, "thirteen": 13}
SPELLED |= {"fourteen": 14, "fifteen": 15, "sixteen": 16}
NUMBER = r"[(#\[]?\d{1,2}(?!\d|\.\d|e-)[)\]]?"
THROUGH = r"-+|to|through|thru|\.\."
MORE = rf"(?:\s?(?:(?=\()|,|,? and|&|/|\+|;|then|{THROUGH})\s?{NUMBER})*"
AFTER_A_WORD = rf"\b(?:eq(?:uation|n)?s?|formula[es]?)(?:[ _]numbers?)?[\s.:=#\"']{{0,5}}{NUMBER}"
LIST_MARKER = r"^\([1-3]\) (?-i:[A-Z])"
IN_BRACKETS = rf"(?<![\w^)])(?!{LIST_MARKER})\(\d{{1,2}}(?:\s?[-,]\s?\d{{1,2}})*\)"
ALONE = r"^\d{1,2}(?=(?:[\W\d]|and)*$)"  # as the value of a field
CITATION = f"(?:{AFTER_A_WORD}|{IN_BRACKETS}|{ALONE}){MORE}"


def cited(text: str) -> set[int]:
    if says(r"equation|formula|\beqn?s?\b", text):
        text = pattern(rf"\b({'|'.join(SPELLED)})\b").sub(lambda word: str(SPELLED[word[0].lower()]), text)
    numbers: set[int] = set()
    for citation in pattern(CITATION).findall(text):
        numbers.update(map(int, re.findall(r"\d+", citation)))
        for first, last in re.findall(rf"(\d+)\)?\s?(?:{THROUGH})\s?\(?(?=(\d+))", citation):
            numbers.update(range(int(first), int(last)))
    return numbers
