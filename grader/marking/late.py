"""The late penalty, which is off unless the settings give a due date and a rate."""

import math
from datetime import datetime, timedelta

from grader.errors import GraderError
from grader.lms.downloads import Kind, Sender
from grader.lms.matching import Matcher, identifier_key
from grader.lms.roster import Person
from grader.result import Adjustment, CheckResult
from grader.settings import Late


class LatePolicy:
    def __init__(
        self, late: Late, max_score: float, kind: Kind, senders: list[Sender], matcher: Matcher | None
    ) -> None:
        self.late, self.max_score, self.kind = late, max_score, kind
        self.extensions = {identifier_key(who): due for who, due in late.extensions.items()}
        if late.percent_per_day and kind == "folder":
            raise GraderError("The settings have a late penalty, but a plain folder has no upload times.")
        known = {key for sender in senders for key in _names(sender, [])}
        for who in late.extensions:
            if identifier_key(who) not in known and not (matcher and matcher.identified(who)):
                raise GraderError(
                    f"The extension for {who!r} matches no submission, and nobody on the roster."
                )

    def assess(self, sender: Sender, people: list[Person]) -> Adjustment | CheckResult | None:
        """A penalty; or a check in review, where the work may be late but its time is not known."""
        if (
            not self.late.due
            or not self.late.percent_per_day
            or (self.kind == "Canvas" and not sender.marked_late)
        ):
            return None
        due = max(
            (self.extensions[key] for key in _names(sender, people) if key in self.extensions),
            default=self.late.due,
        )
        time = sender.time or next((person.submitted for person in people), None)
        if not time:
            reason = (
                "Canvas marks this as late but gives no time."
                if sender.marked_late
                else "The upload time is not known."
            )
            message = f"{reason} A person sets the penalty, which may be 0."
            return CheckResult("submission.late", "submission", "Handed in on time", "review", 0, message)
        days = math.ceil((time - due) / timedelta(days=1))
        if days <= 0:
            return None
        percent = min(days * self.late.percent_per_day, self.late.max_percent)
        reason = f"Late by {days} day{'s' * (days > 1)} (due {_show(due)}, uploaded {_show(time)})"
        return Adjustment(reason, -percent / 100 * self.max_score)


def _names(sender: Sender, people: list[Person]) -> set[str]:
    names = [sender.id, sender.user, *(name for person in people for name in person.identifiers)]
    return set(map(identifier_key, names)) - {""}


def _show(moment: datetime) -> str:
    return moment.isoformat(" ", "minutes")
