"""The roster, indexed by everything that a download or an instructor may call somebody."""

from collections import defaultdict
from typing import NamedTuple

from grader.lms.names import in_any_order, run_together
from grader.lms.roster import Person


class Group(NamedTuple):
    name: str
    members: list[Person]


def identifier_key(text: str) -> str:
    """Excel drops a student number's leading zeros."""
    return text.strip().lstrip("#").casefold().lstrip("0")


class Directory:
    def __init__(self, people: list[Person]) -> None:
        self._by_number: dict[str, list[Person]] = defaultdict(list)
        self._by_identifier: dict[str, list[Person]] = defaultdict(list)
        self._by_name: dict[tuple[str, ...], list[Person]] = defaultdict(list)
        members: dict[tuple[str, str], list[Person]] = defaultdict(list)  # by category and group
        for person in people:
            self._by_number[person.user].append(person)
            self._by_name[in_any_order(person.name)].append(person)
            for key in set(map(identifier_key, [*person.identifiers, person.user])) - {""}:
                self._by_identifier[key].append(person)
            for category, group in person.groups.items():
                members[category, group].append(person)
        self._groups: dict[str, list[Group]] = defaultdict(list)
        for (_, group), own in members.items():
            self._groups[run_together(group)].append(Group(group, own))

    def numbered(self, user: str) -> list[Person]:
        """By the LMS's own number."""
        return self._by_number.get(user, [])

    def identified(self, text: str) -> list[Person]:
        """By a username, a student number or the LMS's number."""
        return self._by_identifier.get(identifier_key(text), [])

    def named(self, name: str) -> list[Person]:
        return self._by_name.get(in_any_order(name), [])

    def groups_named(self, name: str) -> list[Group]:
        """There may be several: categories reuse names, and a download writes `1.1` as `11`."""
        return self._groups.get(run_together(name), [])
