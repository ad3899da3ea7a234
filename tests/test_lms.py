"""From each LMS's download to the files that it takes back."""

import csv
import zipfile
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import GraderError
from grader.lms.grade_file import import_file
from grader.lms.hand_ins import Sender
from grader.lms.matching import Matcher
from grader.lms.roster import read_roster
from grader.lms.times import parse_time
from reference.mistakes import SOLUTION
from tests.conftest import SPECS, edited, run_grader, stored, write_files
from tests.test_intake import zipped

WRONG = edited("np.log(N * p)", "np.log(N)")  # 94 points
HEADER = "OrgDefinedId,Username,Last Name,First Name,Email,Lab Groups,Lab 5 Points Grade,"
HEADER += "Lab 6 Points Grade <Numeric MaxPoints:50 Weight:10>,End-of-Line Indicator"
PEOPLE = [
    ("Resubmitter", "Sample", ""),
    ("Accenté", "Sämple", ""),
    ("Namesake", "Sample", ""),
    ("Namesake", "Sample", ""),
    ("Numbered", "Sample", ""),
    ("Uploader", "Sample", "Group 3"),
    ("Partner", "Sample", "Group 3"),
    ("Escaper", "Sample", ""),
    ("Absent", "=Sample", ""),
]
ROSTER = "\r\n".join(
    [
        HEADER,
        *(
            f"#00{n}00,#user{n},{last},{first},u{n}@example.edu,{group},,,#"
            for n, (last, first, group) in enumerate(PEOPLE, 1)
        ),
    ]
)


def whole(folder, source=SOLUTION):
    return {f"{folder}/lab6.py": source, f"{folder}/specs.md": SPECS}


def rows(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.fixture
def brightspace(tmp_path):
    files = {"index.html": "", "stray.txt": ""}
    files |= whole("1-9 - Sample Resubmitter - Nov 13, 2026 1012 AM", WRONG)
    files |= {"1-9 - Sample Resubmitter - Nov 14, 2026 112 PM - lab6 (1).py": SOLUTION}
    files |= {
        "2-9 - S\x01\x02mple Accent\x03\x04 - 13 nov. 2026 21 h 54/all.zip": zipped(whole("lab6", WRONG))
    }
    files |= whole("3-9 - Sample Namesake - Nov 13, 2026 4_17 PM")
    files |= whole("5-9 - 00500 Numbered - 05 November 2026 612 PM")
    files |= whole("60-9 - Group 3 - Sample Uploader - Nov 13, 2026 601 PM")
    files |= {"8-9 - Sample Escaper - Nov 13, 2026 601 PM/../../evil.py": ""}
    files |= whole("10-9 - Sample Stranger - Nov 13, 2026 601 PM")
    # UTF-8 names without the flag that says so.
    download = zipped(files).replace(b"S\x01\x02m", "Säm".encode()).replace(b"t\x03\x04 -", "té -".encode())
    write_files(tmp_path, {"download.zip": download, "roster.csv": ROSTER.encode("utf-8-sig")})
    return [
        "batch",
        tmp_path / "download.zip",
        "--out",
        tmp_path / "out",
        "--roster",
        tmp_path / "roster.csv",
    ]


def test_brightspace_accounts_for_everyone_and_publishes_only_what_is_settled(brightspace, tmp_path):
    run, out = run_grader(*brightspace), tmp_path / "out"
    assert run.returncode == 0, run.stderr
    assert rows(out / "brightspace-import.csv") == [
        ["OrgDefinedId", "Username", "Lab 6 Points Grade", "End-of-Line Indicator"],
        *(
            [f"#00{n}00", f"#user{n}", score, "#"]
            for n, score in [(1, "50"), (2, "47"), (5, "50"), (6, "50"), (7, "50")]
        ),
    ]
    for words in (
        "1 with an open review are left out",
        "stray.txt",
        "=Sample Absent",
        "sample-namesake-3",
        "sample-stranger-10",
    ):
        assert words in run.stdout
    statuses = {(row[1], row[6]) for row in rows(out / "grades.csv")}
    assert {
        ("'=Sample Absent", "no submission"),
        ("Sample Namesake", "not matched"),
        ("Sample Escaper", "review"),
    } <= statuses
    feedback = zipfile.ZipFile(out / "feedback.zip")
    assert "1-9 - Sample Resubmitter - Nov 14, 2026 112 PM/feedback.html" in feedback.namelist()
    assert (
        "Sämple Accenté"
        in feedback.read("2-9 - Sämple Accenté - 13 nov. 2026 21 h 54/feedback.html").decode()
    )
    assert not any(
        b"Stranger" in feedback.read(name) for name in feedback.namelist() if "Stranger" not in name
    )


def test_decisions_and_lateness_reach_the_import_file(brightspace, tmp_path):
    late = "[late]\ndue = 2026-11-13T17:00:00\npercent_per_day = 10\n[late.extensions]\nuser7 = 2026-11-20"
    command = [*brightspace, "--settings", write_files(tmp_path, {"late.toml": late}) / "late.toml"]
    run_grader(*command)
    with (tmp_path / "out" / "marks.csv").open("a") as sheet:
        sheet.write("sample-namesake-3,roster,,user4\nsample-escaper-8,total,20,\n")
    assert run_grader(*command).returncode == 0
    scores = {row[1]: row[2] for row in rows(tmp_path / "out" / "brightspace-import.csv")[1:]}
    assert scores == {
        "#user1": "45",
        "#user2": "42",
        "#user4": "50",
        "#user5": "50",
        "#user6": "50",
        "#user7": "50",
        "#user8": "10",
    }


def test_canvas(tmp_path):
    files = {
        "sample_one_11_501_lab6.py": WRONG,
        "sample_one_11_777_lab6-1.py": SOLUTION,
        "sample_one_11_502_specs.md": SPECS,
        "sample_one_11_900_drafts.zip": zipped({"old/lab6.py": WRONG}),
        "sampletwo_2_LATE_112_503_lab6.py": SOLUTION,
    }
    roster = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 6 (55555)\n    Points Possible,,,,,10.00\n"
    roster += '"One, Sample",11,a,one,S,\n"Two, Sample",112,b,two,S,\n'
    late = "[late]\ndue = 2026-11-13\npercent_per_day = 10"
    write_files(
        tmp_path,
        {f"unpacked/submissions/{name}": text for name, text in files.items()}
        | {"r.csv": roster, "s.toml": late},
    )
    run = run_grader(
        "batch", "unpacked", "--out", "out", "--roster", "r.csv", "--settings", "s.toml", cwd=tmp_path
    )
    assert "Canvas download" in run.stdout
    assert rows(tmp_path / "out" / "canvas-import.csv")[1:] == [["One, Sample", "11", "a", "one", "S", "10"]]
    assert ["sampletwo-2-112", "late"] in [row[:2] for row in rows(tmp_path / "out" / "marks.csv")]


@pytest.mark.parametrize(
    ("header", "word"),
    [
        (
            "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last modified "
            "(grade)",
            "Participant ",
        ),
        (
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt "
            "geändert (Bewertung)",
            "Teilnehmer/in",
        ),
    ],
)
def test_moodle_in_any_language(tmp_path, header, word):
    files = whole("Sample One_123_assignsubmission_file_", WRONG) | {
        "Sample Two_124_assignsubmission_file_em.py": SOLUTION
    }
    roster = f'{header}\n{word}123,Sample One,-,,"100,00",-,-\n{word}124,Sample Two,-,,"100,00",-,-\n'
    write_files(
        tmp_path,
        {"d.zip": zipped({f"enclosing/{name}": text for name, text in files.items()}), "r.csv": roster},
    )
    assert run_grader("batch", "d.zip", "--out", "out", "--roster", "r.csv", cwd=tmp_path).returncode == 0
    imported = rows(tmp_path / "out" / "moodle-import.csv")
    assert (
        imported[1] == [f"{word}123", "Sample One", "-", "-", "94"]
        and imported[0][-1] == header.split(",")[3]
    )
    assert zipfile.ZipFile(tmp_path / "out" / "feedback.zip").namelist() == [
        "Sample One_123_assignsubmission_file_/feedback.html",
    ]


def test_a_later_upload_under_another_name_is_not_ignored(tmp_path):
    files = whole("1-9 - Sample One - Nov 12, 2026 112 PM", WRONG) | {
        "1-9 - Sample One - Nov 13, 2026 112 PM/fixed.py": SOLUTION
    }
    write_files(tmp_path, {"here/download.zip": zipped(files), "here/roster.csv": ROSTER})
    run_grader("batch", "here", "--out", "out", cwd=tmp_path)
    assert stored(tmp_path / "out", "sample-one-1")["held_back"] == 15


def test_marks_stay_with_a_student_whose_name_changes(tmp_path):
    for name in ("One", "Renamed"):
        write_files(tmp_path, {"d.zip": zipped(whole(f"1-9 - Sample {name} - Nov 12, 2026 112 PM"))})
        run_grader("batch", "d.zip", "--out", "out", cwd=tmp_path)
        write_files(tmp_path, {"out/marks.csv": "submission,item,points,comment\nsample-one-1,total,20,"})
    assert rows(tmp_path / "out" / "grades.csv")[1][:4] == ["sample-one-1", "Sample Renamed", "", "20"]


@pytest.mark.parametrize(
    ("kind", "name", "expected"),
    [
        ("folder", "lab6-other-smith", ["osmith"]),
        ("folder", "lab6-stranger-smith", []),
        ("Brightspace", "Group 3 - Sample Smith", ["smith"]),
        ("Brightspace", "Group 4 - Other Smith", ["osmith"]),
        ("Brightspace", "Group 9 - Other Smith", []),
    ],
)
def test_a_part_of_a_name_or_another_categorys_group_matches_nobody_else(tmp_path, kind, name, expected):
    text = (
        "Username,Last Name,First Name,Labs,Projects\nsmith,Smith,Sample,Group 3,Group "
        "1\nosmith,Smith,Other,Group 4,Group 3"
    )
    roster = read_roster(write_files(tmp_path, {"r.csv": text}) / "r.csv", None)
    (match,) = Matcher(roster, kind, [Sender("id", name)]).match_all({}).values()
    assert [person.identifier for person in match.people] == expected and bool(match.doubt) != bool(expected)


def test_a_folder_of_repositories_is_matched_by_username(tmp_path):
    write_files(
        tmp_path,
        whole("class/image-labs-user2/lab6")
        | {"class/image-labs-user2/lab5/report.pdf": "", "r.csv": ROSTER},
    )
    run_grader("batch", "class", "--out", "out", "--roster", "r.csv", cwd=tmp_path)
    assert stored(tmp_path / "out", "image-labs-user2")["score"] == 100
    assert [row[1:3] for row in rows(tmp_path / "out" / "brightspace-import.csv")[1:]] == [["#user2", "50"]]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode("cp1252"),
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: ("sep=;\nGrades of the class\n;;\n" + text.replace(",", ";") + "\n;;;\n").encode(),
        lambda text: text.replace(HEADER, HEADER.upper()).replace(",", ",\u3000").encode(),
        lambda text: text.encode().decode("cp1252").encode(),
        lambda text: (text.replace("MaxPoints", "Max Points") + "\nTotal,,,,,,,12.5,").encode(),
    ],
)
def test_a_roster_survives_excel(tmp_path, resave):
    write_files(tmp_path, {"clean.csv": ROSTER, "resaved.csv": resave(ROSTER)})
    clean, resaved = (read_roster(tmp_path / name, None) for name in ("clean.csv", "resaved.csv"))
    assert list(map(str, resaved.people)) == list(map(str, clean.people)) and resaved.max_points == 50


@pytest.mark.parametrize(
    ("text", "imported"),
    [
        (
            "Student,ID,Section,Lab 6 （7）\n,,,Manual Posting\nPunkte,,,20\nSample,11.0,A,",
            ["Student,ID,SIS User ID,SIS Login ID,Section,Lab 6 (7)", "Sample,11,,,A,10"],
        ),
        (
            "LastName,FirstName,ID,Section,Lab 6 (7)\nPoints Possible,,,,20\nOne,Sample,11,A,",
            ["Student,ID,SIS User ID,SIS Login ID,Section,Lab 6 (7)", '"One, Sample",11,,,A,10'],
        ),
        (
            "Identifier,Full name,Grade,Maximum Grade,Last modified （grade）\nParticipant 1,Sample,,20,-",
            ["Identifier,Full name,Last modified （grade）,Grade", "Participant 1,Sample,-,10"],
        ),
    ],
)
def test_a_retyped_or_split_roster_gives_the_right_import(tmp_path, text, imported):
    roster = read_roster(write_files(tmp_path, {"r.csv": text}) / "r.csv", None)
    assert import_file(roster, dict.fromkeys(roster.people, 50), 100).splitlines() == imported


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (ROSTER.replace("Lab 6", "Mixtures"), "--item. It has: Lab 5, Mixtures"),
        (ROSTER.replace("Lab 6", "Pre-Lab 6"), "--item"),
        ("Student,ID,Lab 6 (1)\nPoints Possible,,fifty\nSample,1,", "plain number"),
        ("Student,ID\nSample,1.2E+11", "not a whole number"),
        (b"PK\x03\x04", "Save it as CSV"),
        ("a,b\n1,2", "no header row"),
    ],
)
def test_a_roster_that_cannot_be_trusted_is_refused(tmp_path, content, words):
    with pytest.raises(GraderError, match=words):
        read_roster(write_files(tmp_path, {"r.csv": content}) / "r.csv", None)


@given(st.datetimes(datetime(2020, 1, 1), datetime(2099, 1, 1)), st.integers(0, 5))
def test_every_spelling_of_a_time_is_read(moment, spelling):
    hour, day = moment.hour % 12 or 12, moment.day
    formats = [
        f"%b {day}, %Y {hour}%M %p",
        f"%b {day}, %Y {hour}:%M %p",
        f"%d %B %Y {hour}_%M %p",
        "%Y-%m-%d %H%M",
    ]
    formats += [f"{day} %b. %Y %H h %M", f"%A, {day} %B %Y, {hour}:%M %p"]
    assert parse_time(moment.strftime(formats[spelling])) == moment.replace(second=0, microsecond=0)


def test_an_ambiguous_date_is_not_guessed():
    assert parse_time("01-02-2026 954 PM") is None
    assert parse_time("5 déc. 2026 9 h 05") == datetime(2026, 12, 5, 9, 5)
