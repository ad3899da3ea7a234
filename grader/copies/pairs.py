"""Finds the pairs of submissions that share much of what is rare in their class.

The fingerprints go through a temporary database, so memory does not grow with the class. Only a rare
fingerprint makes pairs, and it makes few, so time grows with the number of fingerprints.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

from grader.copies.work import Kind, Prints

# A fingerprint is rare if at most half of the class has it, within these bounds.
FEWEST_HOLDERS, MOST_HOLDERS = 4, 20


class Bar(NamedTuple):
    count_in_common: int  # of rare fingerprints
    share: float  # of the weight of all rare fingerprints, in the submission that has less


# Each share lies between those of the most alike independent samples and of disguised copies.
BARS = {
    Kind.SCRIPT: Bar(25, 0.6),
    Kind.COMMENTS: Bar(15, 0.6),
    Kind.PROSE: Bar(30, 0.45),
    Kind.PICTURE: Bar(1, 0),
    Kind.FILE: Bar(1, 0),
}


class Overlap(NamedTuple):
    kind: Kind
    count_in_common: int
    share: float


class Pair(NamedTuple):
    first: str
    second: str
    overlaps: list[Overlap]

    @property
    def likeness(self) -> float:
        return sum(overlap.share for overlap in self.overlaps)


class Comparison(NamedTuple):
    pairs: list[Pair]  # the most alike first
    ordinary: list[int]  # the fingerprints that are given to the class, or are not rare in it


# A fingerprint weighs 1 if no third submission has it, 1/2 if one has, 1/3 if two have, and so on.
WEIGH = """
    CREATE TABLE weights AS
    SELECT kind, value, count(*) AS holders, 1.0 / max(count(*) - 1, 1) AS weight,
           json_group_array(owner) AS owners
    FROM prints GROUP BY value, kind
"""
COMMON = "SELECT value FROM weights WHERE holders > :rare"
# For each pair and kind: how many rare fingerprints they share, and what share of the lesser total weight.
OVERLAPS = """
    WITH totals AS MATERIALIZED (
        SELECT owner.value AS owner, kind, sum(weight) AS weight
        FROM weights, json_each(owners) AS owner WHERE holders <= :rare GROUP BY 1, 2
    ), shared AS MATERIALIZED (
        SELECT one.value AS first, other.value AS second, kind, count(*) AS count, sum(weight) AS weight
        FROM weights, json_each(owners) AS one, json_each(owners) AS other
        WHERE holders BETWEEN 2 AND :rare AND one.value < other.value GROUP BY 1, 2, 3
    )
    SELECT first, second, shared.kind, count, shared.weight / min(one.weight, other.weight)
    FROM shared
    JOIN totals AS one ON one.owner = first AND one.kind = shared.kind
    JOIN totals AS other ON other.owner = second AND other.kind = shared.kind
"""


def find_pairs(
    submissions: Iterable[tuple[str, Prints]], given: set[int], bars: dict[Kind, Bar] = BARS
) -> Comparison:
    """`given` holds the fingerprints of what the whole class was handed."""
    with closing(sqlite3.connect("")) as database:  # no name: a file that is deleted on closing
        names = _insert(database, submissions, given)
        database.execute(WEIGH)
        limit = {"rare": min(max(len(names) // 2, FEWEST_HOLDERS), MOST_HOLDERS)}
        found: dict[tuple[str, str], list[Overlap]] = defaultdict(list)
        for first, second, kind, count, share in database.execute(OVERLAPS, limit):
            if count >= bars[kind].count_in_common and share >= bars[kind].share:
                found[names[first], names[second]].append(Overlap(Kind(kind), count, share))
        common = {value for (value,) in database.execute(COMMON, limit)}
    pairs = [Pair(first, second, sorted(own, reverse=True)) for (first, second), own in found.items()]
    pairs.sort(key=lambda pair: (-pair.likeness, pair.first, pair.second))
    return Comparison(pairs, sorted(given | common))


def _insert(
    database: sqlite3.Connection, submissions: Iterable[tuple[str, Prints]], given: set[int]
) -> list[str]:
    """Returns the submissions' names. An `owner` is a place in that list."""
    database.execute("CREATE TABLE prints (owner INTEGER, kind TEXT, value INTEGER)")
    names = []
    for owner, (name, prints) in enumerate(submissions):
        names.append(name)
        for kind, values in prints.items():
            own = json.dumps([value for value in values if value not in given])
            database.execute("INSERT INTO prints SELECT ?, ?, value FROM json_each(?)", (owner, kind, own))
    return names
