"""A run's settings and roster: those given, or else those that the output folder remembers."""

from pathlib import Path
from typing import NamedTuple

from grader.batch.store import Store
from grader.feedback.summary import points
from grader.files import write_atomically
from grader.intake.glance import lists_a_report
from grader.lab.points import totals, with_pdf
from grader.lms.downloads import Download
from grader.lms.roster import Roster, read_roster
from grader.settings import Settings, load_settings


class Given(NamedTuple):
    """What the command line said."""

    settings: Path | None = None
    roster: Path | None = None
    item: str | None = None


def read_inputs(given: Given, store: Store, remarks: list[str]) -> tuple[Settings, Roster | None]:
    kept = store.state.inputs
    settings_file, roster_file, reused = given.settings, given.roster, []
    if kept.settings and not settings_file:
        settings_file = store.settings_file
        reused.append(kept.settings)
    if kept.roster and not roster_file:
        roster_file = store.roster_file
        reused.append(kept.roster)
    if reused:
        remarks.append(f"Using this folder's copy of {' and '.join(reused)}, from an earlier run.")
    settings = load_settings(settings_file)
    roster = read_roster(roster_file, given.item or kept.item) if roster_file else None
    return settings, roster


def remember_inputs(given: Given, store: Store) -> None:
    kept = store.state.inputs
    kept.item = given.item or kept.item
    if given.settings:
        write_atomically(store.settings_file, given.settings.read_bytes())
        kept.settings = given.settings.name
    if given.roster:
        write_atomically(store.roster_file, given.roster.read_bytes())
        kept.roster = given.roster.name


def settle_pdf(settings: Settings, store: Store, download: Download, remarks: list[str]) -> Settings:
    """The maximum must not change under a marker, so a folder keeps to what its first run decided."""
    if "pdf" in settings.parts:
        is_marked, reason = bool(settings.parts["pdf"]), "as the settings say"
    elif store.state.marks_pdf is not None:
        is_marked, reason = store.state.marks_pdf, "as in this folder's earlier runs"
    elif settings.hand_marked:
        is_marked, reason = False, "since the settings have hand-marked items"
    else:
        count = sum(any(map(lists_a_report, hand_in.entries())) for hand_in in download.hand_ins)
        is_marked = 2 * count > len(download.hand_ins)
        reason = f"since {count} of {len(download.hand_ins)} submissions have one"
    store.state.marks_pdf = is_marked
    settings = with_pdf(settings, is_marked)
    if is_marked:
        remarks.append(f"The PDF is marked, for {points(settings.parts['pdf'])} points, {reason}.")
    else:
        usual = points(totals(settings.points)["pdf"])
        remarks.append(f"The PDF is not marked, {reason}. To mark it, set pdf = {usual} under [parts].")
    return settings
