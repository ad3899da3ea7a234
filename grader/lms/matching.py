"""Matches hand-ins to the people on the roster. It never guesses."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from grader.errors import GraderError
from grader.lms.downloads import Kind, Sender
from grader.lms.roster import Person, Roster

COURSE_WORD = r"(?:labs?[-_ ]?\d*|image|processing|ece[-_ ]?\d*|assignment|main|master)"
COURSE_WORDS = re.compile(rf"^(?:{COURSE_WORD}[-_ ]+)+|(?:[-_ ]+{COURSE_WORD})+$", re.IGNORECASE)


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
    def __init__(self, roster: Roster, kind: Kind, senders: list[Sender]) -> None:
        if kind not in (roster.kind, "folder"):
            raise GraderError(f"The download is from {kind}, but the roster is from {roster.kind}.")
        self.kind, self.senders = kind, senders
        self.by_user = {person.user: person for person in roster.people if person.user}
        self.by_identifier: dict[str, list[Person]] = defaultdict(list)
        self.by_name: dict[tuple[str, ...], list[Person]] = defaultdict(list)
        self.by_group: dict[tuple[str, tuple[str, ...]], list[Person]] = defaultdict(list)
        names = [sender.name for sender in senders]
        self.shared_prefix = re.sub(r"[^-_ ]*$", "", os.path.commonprefix(names)) if len(names) > 2 else ""
        for person in roster.people:
            self.by_name[_words(person.name)].append(person)
            for key in set(map(identifier_key, [*person.identifiers, person.user])) - {""}:
                self.by_identifier[key].append(person)
            for category, group in person.groups.items():
                self.by_group[category, _words(group)].append(person)

    def identified(self, text: str) -> list[Person]:
        return self.by_identifier.get(identifier_key(text), [])

    def match_all(self, assigned: Mapping[str, str]) -> dict[str, Match]:
        """`assigned` holds the instructor's own matches: usernames or numbers, by submission."""
        matches = {
            h.id: self.assigned(h.id, assigned[h.id]) if h.id in assigned else self._match(h)
            for h in self.senders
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

    def assigned(self, submission: str, text: str) -> Match:
        if text.casefold() == "nobody":
            return Match([])
        people = []
        for identifier in re.findall(r"[^\s,;]+", text):
            found = self.identified(identifier)
            if len(found) != 1:
                raise GraderError(
                    f"A roster mark gives {submission} to {identifier}, who is not on the roster "
                    "exactly once."
                )
            people += found
        return Match(list(dict.fromkeys(people)))

    def _match(self, sender: Sender) -> Match:
        if self.kind in ("Canvas", "Moodle"):
            found = [self.by_user[sender.user]] if sender.user in self.by_user else []
        elif self.kind == "folder":
            found = self._by_folder(sender.name)
        else:
            found = self._by_name_field(sender.name)
            group, separator, uploader = sender.name.rpartition(" - ")
            if separator and not found:
                return self._by_group(group, uploader)
        if len(found) == 1:
            return Match(found)
        if found:
            return Match([], f"It could be {' or '.join(map(str, found))}.", tuple(found))
        return Match([], f"Nobody on the roster matches {sender.name}.")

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

    def _by_group(self, group: str, uploader: str) -> Match:
        """Categories may reuse a group's name, so the uploader's own membership picks among them."""
        uploaders = self._by_name_field(uploader)
        options = {
            tuple(members)
            for (_, name), members in self.by_group.items()
            if name == _words(group) and set(uploaders) & set(members)
        }
        if len(options) == 1:
            return Match(list(options.pop()))
        doubt = f"The roster does not settle who is in {group}. Export it with that one category of groups."
        return Match([], doubt, tuple(uploaders))

    def _by_folder(self, name: str) -> list[Person]:
        """A folder named for the student, or a repository such as `lab6-username`."""
        for own in (name, name.removeprefix(self.shared_prefix), COURSE_WORDS.sub("", name)):
            if found := self.identified(own) or self.by_name.get(_words(own)):
                return found
        return []
