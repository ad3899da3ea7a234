"""A class as its output folder knows it: who sent what, whose it is, and what people have decided."""

from collections.abc import Callable
from dataclasses import replace

from grader.answers import questions
from grader.batch.store import Store
from grader.intake.unread import UNREAD
from grader.lab.points import with_pdf
from grader.lms.matching import Match, Matcher
from grader.lms.roster import Person, Roster, read_roster
from grader.marking.apply import Lateness, apply_marks
from grader.marking.decision import CLASS, General, absent_id
from grader.marking.late import LatePolicy, lateness_shown, upload_time
from grader.marking.ledger import Ledger, Mark
from grader.marking.open_items import OpenItem, doubts, stale
from grader.marking.scheme import Scheme, add_missing_rubrics
from grader.marking.sheet import Row, read_rows
from grader.marking.sheet_import import import_rows
from grader.result import Adjustment, Result
from grader.settings import Settings, load_settings


class Course:
    def __init__(self, store: Store, ledger: Ledger, settings: Settings, roster: Roster | None) -> None:
        self.store, self.ledger, self.settings, self.roster = store, ledger, settings, roster
        self.kind, self.senders = store.state.kind, store.state.senders
        self.matcher = Matcher(roster, self.kind, list(self.senders.values())) if roster else None
        add_missing_rubrics(ledger, {name: q.rubric for name, q in questions().items()}, store.state.maxima)
        self._read_class_marks()

    @classmethod
    def remembered(cls, store: Store, ledger: Ledger) -> "Course":
        """As the last run left it."""
        inputs = store.state.inputs
        settings = load_settings(store.settings_file if inputs.settings else None)
        roster = read_roster(store.roster_file, inputs.item) if inputs.roster else None
        return cls(store, ledger, with_pdf(settings, bool(store.state.marks_pdf)), roster)

    def _read_class_marks(self) -> None:
        """The scheme and the matches, which one mark can change for many submissions."""
        self.scheme = Scheme(self.store.state.maxima, self.ledger.decisions(CLASS))
        senders = list(self.senders.values())
        self._late = LatePolicy(self.settings.late, self.scheme.max_score, self.kind, senders, self.matcher)
        self.matches = dict.fromkeys(self.senders, Match([]))
        if self.matcher:
            assigned = {name: self.comment(name, General.ROSTER) for name in self.senders}
            self.matches = self.matcher.match_all({name: text for name, text in assigned.items() if text})
        if self.kind == "Moodle":  # a later worksheet must not make the same files late
            for name, sender in self.senders.items():
                sender.time = upload_time(sender, self.matches[name].people)
        self._version = self.ledger.version

    def catch_up(self) -> set[str]:
        """Takes in the marks made since the last call. Returns the submissions that they may affect."""
        self.ledger.refresh()
        new = self.ledger.since(self._version)
        self._version = self.ledger.version
        if any(mark.submission == CLASS or mark.item == General.ROSTER for mark in new):
            self._read_class_marks()
            return set(self.senders)
        return {mark.submission for mark in new} & self.senders.keys()

    def import_sheet(self, earlier_maxima: dict[str, float], digest_of: Callable[[str], str]) -> list[str]:
        state = self.store.state

        def digest_for(row: Row) -> str:
            """A new row was typed for the files of the last run, which the marker saw."""
            known = state.marked_files.get(row.key(earlier.maximum_of(row.item)))
            return known or state.files.get(row.submission) or digest_of(row.submission)

        self.catch_up()
        earlier = Scheme(earlier_maxima or state.maxima, self.scheme.decisions)
        with_unread = replace(self.scheme, from_settings={**state.maxima, UNREAD: 0})
        rows = read_rows(self.store.sheet, with_unread, {*self.senders, *state.files})
        return import_rows(self.store.sheet, rows, self.ledger, self.scheme, earlier, digest_for)

    def comment(self, submission: str, item: str) -> str:
        mark = self.ledger.latest(submission, item)
        return mark.decision.comment if mark and mark.decision else ""

    def marks(self, submission: str) -> list[Mark]:
        return [self.ledger.history(submission, item)[-1] for item in self.ledger.decisions(submission)]

    def name(self, submission: str) -> str:
        sender, people = self.senders[submission], self.matches[submission].people
        if len(people) == 1 and sender.user and people[0].name:
            return people[0].name
        return sender.name

    def lateness(self, submission: str) -> Lateness:
        if self.store.state.penalties is not None:
            return self.store.state.penalties.get(submission)
        return self._late.assess(self.senders[submission], self.matches[submission].people)

    def marked(self, machine: Result) -> Result:
        submission = machine.submission
        decisions, lateness = dict(self.ledger.decisions(submission)), self.lateness(submission)
        # Whoever looked at what was not read has not seen what came later.
        mark, digest = self.ledger.latest(submission, UNREAD), self.store.state.files.get(submission)
        if mark and digest and stale([mark], digest):
            del decisions[UNREAD]
        result = apply_marks(machine, decisions, self.scheme, lateness)
        if isinstance(lateness, Adjustment) and not lateness_shown(result).reason:
            result.notes = [f"{lateness.reason}. No penalty is applied.", *result.notes]
        result.name = self.name(submission)
        return result

    def doubts(self, result: Result, digest: str) -> list[OpenItem]:
        """What needs a person, though no check is in review for it."""
        found = doubts(result, self.marks(result.submission), digest)
        if doubt := self.matches[result.submission].doubt:
            reason = f"{doubt} Put the right usernames, or nobody, in this row's comment."
            found.append(OpenItem(General.ROSTER.value, 0, reason))
        return found

    def unmatched_people(self) -> tuple[list[Person], list[Person]]:
        """Those who may own a submission that is not matched, and those who sent none."""
        matched = {person for match in self.matches.values() for person in match.people}
        possible = {person for match in self.matches.values() for person in match.candidates}
        others = [person for person in (self.roster.people if self.roster else []) if person not in matched]
        if any(match.may_be_anyones for match in self.matches.values()):
            return others, []
        return [p for p in others if p in possible], [p for p in others if p not in possible]

    def has_zero(self, person: Person) -> bool:
        """A marker has given them 0 for sending nothing."""
        return General.TOTAL in self.ledger.decisions(absent_id(person.identifier))
