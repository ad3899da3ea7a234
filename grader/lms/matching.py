"""Matches hand-ins to the people on the roster. It never guesses."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from grader.errors import GraderError
from grader.lms.hand_ins import Sender
from grader.lms.labels import ANONYMOUS, Kind
from grader.lms.names import in_any_order, run_together, share_a_word, words
from grader.lms.roster import Person, Roster

COURSE_WORD = r"(?:labs?[-_ ]?\d*|image|processing|ece[-_ ]?\d*|assignment|main|master)"
COURSE_WORDS = re.compile(rf"^(?:{COURSE_WORD}[-_ ]+)+|(?:[-_ ]+{COURSE_WORD})+$", re.IGNORECASE)
CANVAS_GROUPS = "If that is a group, add a Group column to the roster, or give the group set's CSV as one."
MOODLE_GROUPS = "If that is a group, give this assignment's own grading worksheet, which has a Group column."


class Match(NamedTuple):
    people: list[Person]  # several for a group
    doubt: str = ""  # why nobody was matched, or what a person should look at
    candidates: tuple[Person, ...] = ()
    may_be_anyones: bool = False  # so nobody is known to have sent nothing


def identifier_key(text: str) -> str:
    """Excel drops a student number's leading zeros."""
    return text.strip().lstrip("#").casefold().lstrip("0")


class Matcher:
    def __init__(self, roster: Roster, kind: Kind, senders: list[Sender]) -> None:
        if kind not in (roster.kind, "folder"):
            raise GraderError(f"The download is from {kind}, but the roster is from {roster.kind}.")
        self.kind, self.senders = kind, senders
        self.by_user: dict[str, list[Person]] = defaultdict(list)
        self.by_identifier: dict[str, list[Person]] = defaultdict(list)
        self.by_name: dict[tuple[str, ...], list[Person]] = defaultdict(list)
        # By the name run together, then by the category and the exact name: `1.1` is not `11`.
        self.by_group: dict[str, dict[tuple[str, str], list[Person]]] = defaultdict(dict)
        names = [sender.name for sender in senders]
        self.shared_prefix = re.sub(r"[^-_ ]*$", "", os.path.commonprefix(names)) if len(names) > 2 else ""
        for person in roster.people:
            self.by_user[person.user].append(person)
            self.by_name[in_any_order(person.name)].append(person)
            for key in set(map(identifier_key, [*person.identifiers, person.user])) - {""}:
                self.by_identifier[key].append(person)
            for category, group in person.groups.items():
                self.by_group[run_together(group)].setdefault((category, group), []).append(person)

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
        if self.kind == "Canvas":
            return self._in_canvas(sender)
        if self.kind == "Moodle":
            return self._in_moodle(sender)
        if self.kind == "folder":
            return _one_of(self._by_folder(sender.name), sender)
        found = self._by_name_field(sender.name)
        group, separator, uploader = sender.name.rpartition(" - ")
        if separator and not found:
            uploaders = self._by_name_field(uploader)
            doubt = (
                f"The roster does not settle who is in {group}. Export it with that one category of groups."
            )
            return self._group_of(group, uploaders) or Match([], doubt, tuple(uploaders), may_be_anyones=True)
        return _one_of(found, sender)

    def _in_canvas(self, sender: Sender) -> Match:
        """A group's files bear its name, and one member's number."""
        if sender.user.startswith(ANONYMOUS):
            doubt = "Canvas hides who sent this. Grade a new download into this folder once it shows names."
            return Match([], doubt, may_be_anyones=True)
        numbered = self.by_user.get(sender.user, [])
        letters = sorted(run_together(sender.name))  # last name first or last, with nothing between
        named = [person for person in numbered if sorted(run_together(person.name)) == letters]
        if group := self._group_of(sender.name, numbered):
            return group
        return _one_of(named, sender) if named or not numbered else _misnamed(sender, numbered, CANVAS_GROUPS)

    def _in_moodle(self, sender: Sender) -> Match:
        """A team's number is no participant's, although it may be equal to one."""
        groups = self.by_group.get(run_together(sender.name), {})
        teams = [members for (_, name), members in groups.items() if words(name) == words(sender.name)]
        members = tuple(dict.fromkeys(person for team in teams for person in team))
        if not sender.user:
            return Match([], "Everyone who has no group shares this submission.", members)
        numbered = self.by_user.get(sender.user, [])
        named = [person for person in numbered if _is_moodle_name(sender.name, person)]
        if len(teams) > 1 or (teams and named and teams[0] != named):
            return Match([], f"The roster has {sender.name} more than once.", (*members, *named))
        if teams:
            return Match(teams[0])
        return _one_of(named, sender) if named else _misnamed(sender, numbered, MOODLE_GROUPS)

    def _by_name_field(self, field: str) -> list[Person]:
        """`First Last`, `username First Last` or `20000001 Last`."""
        by_name = self.by_name.get(in_any_order(field), [])
        first, _, rest = field.partition(" ")
        # A first name can be somebody else's username, so the rest has to fit too.
        by_identifier = [
            person
            for person in self.identified(first)
            if share_a_word(rest, person.name) or not person.name or (first.isdecimal() and not rest)
        ]
        return list(dict.fromkeys(by_name + by_identifier))

    def _group_of(self, name: str, uploaders: list[Person]) -> Match | None:
        """Categories may reuse a group's name, so the uploader's own membership picks among them."""
        groups = self.by_group.get(run_together(name), {})
        options = {tuple(members) for members in groups.values() if set(uploaders) & set(members)}
        return Match(list(options.pop())) if len(options) == 1 else None

    def _by_folder(self, name: str) -> list[Person]:
        """A folder named for the student, or a repository such as `lab6-username`."""
        for own in (name, name.removeprefix(self.shared_prefix), COURSE_WORDS.sub("", name)):
            if found := self.identified(own) or self.by_name.get(in_any_order(own)):
                return found
        return []


def _one_of(found: list[Person], sender: Sender) -> Match:
    if len(found) == 1:
        return Match(found)
    if found:
        return Match([], f"It could be {' or '.join(map(str, found))}.", tuple(found))
    return Match([], f"Nobody on the roster matches {sender.name}.")


def _misnamed(sender: Sender, numbered: list[Person], advice: str) -> Match:
    owner = f"that of {numbered[0]}" if numbered else "nobody's"
    doubt = f"It is from {sender.name}, but on the roster its number is {owner}. {advice}"
    return Match([], doubt, tuple(numbered), may_be_anyones=True)


def _is_moodle_name(name: str, person: Person) -> bool:
    """Some sites put the username first. In anonymous marking, the name is the word for participant."""
    if run_together(f"{name} {person.user}") == run_together(person.cells[0]):
        return True
    forms = [person.name, *(f"{identifier} {person.name}" for identifier in person.identifiers)]
    return in_any_order(name) in map(in_any_order, forms)
