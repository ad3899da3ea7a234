"""Matches hand-ins to the people on the roster. It never guesses."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from grader.errors import GraderError
from grader.lms.downloads import Download, HandIn
from grader.lms.roster import Person, Roster


class Match(NamedTuple):
    people: list[Person]  # several for a group
    doubt: str = ""  # why nobody was matched, or what a person should look at
    candidates: tuple[Person, ...] = ()


def identifier_key(text: str) -> str:
    """Excel drops a student number's leading zeros."""
    return text.strip().lstrip("#").casefold().lstrip("0")


def _words(name: str) -> tuple[str, ...]:
    """In any order, and without accents or punctuation, which downloads and spreadsheets lose."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c)
    )
    return tuple(sorted(re.findall(r"[^\W_]+", re.sub(r"['’`]", "", letters))))


class Matcher:
    def __init__(self, roster: Roster, download: Download) -> None:
        if download.kind not in (roster.kind, "folder"):
            raise GraderError(f"The download is from {download.kind}, but the roster is from {roster.kind}.")
        self.download = download
        self.by_user = {person.user: person for person in roster.people if person.user}
        self.by_identifier: dict[str, list[Person]] = defaultdict(list)
        self.by_name: dict[tuple[str, ...], list[Person]] = defaultdict(list)
        self.by_group: dict[tuple[str, ...], list[Person]] = defaultdict(list)
        for person in roster.people:
            self.by_name[_words(person.name)].append(person)
            for key in set(map(identifier_key, [*person.identifiers, person.user])) - {""}:
                self.by_identifier[key].append(person)
            for group in set(map(_words, person.groups)):
                self.by_group[group].append(person)

    def identified(self, text: str) -> list[Person]:
        return self.by_identifier.get(identifier_key(text), [])

    def match_all(self, assigned: Mapping[str, str]) -> dict[str, Match]:
        """`assigned` holds the instructor's own matches: usernames or numbers, by submission."""
        matches = {
            h.id: self._assigned(h.id, assigned[h.id]) if h.id in assigned else self._match(h)
            for h in self.download.hand_ins
        }
        claims: dict[Person, list[str]] = defaultdict(list)
        for submission, match in matches.items():
            for person in match.people:
                claims[person].append(submission)
        for person, submissions in claims.items():
            chosen = [submission for submission in submissions if submission in assigned]
            for submission in submissions if len(submissions) > 1 else []:
                if chosen != [submission]:
                    doubt = f"{person} fits {len(submissions)} submissions: {', '.join(submissions)}."
                    matches[submission] = Match(
                        [], doubt, (*matches[submission].people, *matches[submission].candidates)
                    )
        return matches

    def _assigned(self, submission: str, text: str) -> Match:
        if text.casefold() == "nobody":
            return Match([])
        people = []
        for identifier in re.findall(r"[^\s,;]+", text):
            found = self.identified(identifier)
            if len(found) != 1:
                raise GraderError(
                    f"marks.csv gives {submission} to {identifier}, who is not on the roster exactly once."
                )
            people += found
        return Match(list(dict.fromkeys(people)))

    def _match(self, hand_in: HandIn) -> Match:
        if self.download.kind in ("Canvas", "Moodle"):
            found = [self.by_user[hand_in.user]] if hand_in.user in self.by_user else []
        elif self.download.kind == "folder":
            found = self._by_folder(hand_in.name)
        else:
            found = self._by_name_field(hand_in.name)
            group, separator, uploader = hand_in.name.rpartition(" - ")
            if separator and not found:
                if members := self.by_group.get(_words(group)):
                    return Match(members)
                doubt = (
                    f"The roster does not say who is in {group}. Export it with group membership, "
                    "or list the members."
                )
                return Match([], doubt, tuple(self._by_name_field(uploader)))
        if len(found) == 1:
            return Match(found)
        if found:
            return Match([], f"It could be {' or '.join(map(str, found))}.", tuple(found))
        return Match([], f"Nobody on the roster matches {hand_in.name}.")

    def _by_name_field(self, field: str) -> list[Person]:
        """`First Last`, `username First Last` or `20000001 Last`."""
        by_name = self.by_name.get(_words(field), [])
        first, _, rest = field.partition(" ")
        # A first name can be somebody else's username, so the rest has to fit too.
        by_identifier = [
            p
            for p in self.identified(first)
            if first.isdecimal() or set(_words(rest)) & set(_words(p.name)) or not p.name
        ]
        return list(dict.fromkeys(by_name + by_identifier))

    def _by_folder(self, name: str) -> list[Person]:
        """A folder named for the student, or a repository such as `lab6-username`."""
        if exact := self.identified(name) or self.by_name.get(_words(name)):
            return exact
        cuts = [match.start() for match in re.finditer(r"[-_ ]", name)]
        parts = [part for cut in cuts for part in (name[cut + 1 :], name[:cut]) if len(part) > 2]
        return list(dict.fromkeys(person for part in parts for person in self.identified(part)))
