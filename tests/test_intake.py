"""Archives, settings and tables as people make them."""

import io
import zipfile
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import GraderError
from grader.files import decode
from grader.intake.collect import read_path
from grader.settings import load_settings
from grader.tables import as_csv, for_excel, read_table
from tests.conftest import ROOT, write_files


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def nested(depth):
    return zipped({"lab6.py": "x"} if depth == 1 else {"inner.zip": nested(depth - 1)})


def test_a_zip_within_a_zip_is_opened_and_clutter_left_out(tmp_path):
    inner = zipped({"lab\\LAB6.PY": "x", "__MACOSX/._lab6.py": "y", ".ipynb_checkpoints/a.py": "z"})
    write_files(tmp_path, {"a.zip": zipped({"work/code.zip": inner, "report.pdf": "pdf"})})
    assert set(read_path(tmp_path).files) == {"work/lab/LAB6.py", "report.pdf"}


@pytest.mark.parametrize(
    ("archive", "words"),
    [
        (lambda: zipped({"../evil.py": "x"}), "leads out"),
        (lambda: zipped({"/tmp/evil.py": "x"}), "leads out"),
        (lambda: zipped({"C:\\evil.py": "x"}), "leads out"),
        (lambda: zipped({"lab6.py": "#" * 3_000_000}), "larger than 2 MB"),
        (lambda: zipped({f"{n}.md": "" for n in range(20_001)}), "more than 20,000 files"),
        (lambda: zipped({"d/" * 40 + "a.py": ""}), "nested more than 30"),
        (lambda: zipped({"lab6.py": "x"}, zipfile.ZIP_BZIP2), "other than deflate"),
        (lambda: zipped({"code.rar": "x"}), "code.rar"),
        (lambda: nested(4), "zips nested"),
        (lambda: b"not a zip", "not a readable zip"),
    ],
)
def test_a_bad_archive_is_refused_with_the_reason(tmp_path, archive, words):
    submission = read_path(write_files(tmp_path, {"a.zip": archive()}))
    assert words in submission.refusal and not submission.files


def test_a_damaged_zip_beside_the_code_and_an_image_in_the_specifications_do_no_harm(tmp_path):
    image = f"![](data:image/png;base64,{'A' * 2_000_000})"
    submission = read_path(
        write_files(tmp_path, {"lab6.py": "", "data.zip": "a pointer", "s.md": f"{image} words"})
    )
    assert not submission.refusal and submission.documents() == {"s.md": "![]() words"}


def test_one_file_brings_the_modules_that_it_imports_and_no_others(tmp_path):
    write_files(
        tmp_path,
        {"lab6.py": "from em import x", "em.py": "import deep", "deep.py": "", "other.py": "", "s.md": ""},
    )
    assert set(read_path(tmp_path / "lab6.py").files) == {"lab6.py", "em.py", "deep.py", "s.md"}


@given(st.text("aé×ñø“– \n,1"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
def test_text_survives_each_usual_encoding(text, encoding):
    text = f"name é {text}"
    assert decode(text.encode(encoding)) == text


@given(
    st.lists(st.text('ab=+-@é", \n', min_size=1).map(str.strip).filter(bool), min_size=2, max_size=2),
    st.sampled_from(",;\t"),
)
def test_cells_are_never_formulas_and_come_back_whole(tmp_path_factory, cells, delimiter):
    path = tmp_path_factory.getbasetemp() / "table.csv"
    text = as_csv([["title"], [], ["Key", "Value"], cells], delimiter)
    path.write_bytes(for_excel(text))
    assert read_table(path, lambda row, _: row == ["key", "value"], "").rows[0][1] == cells
    assert cells[0] == "-" or not text.split("\r\n")[3].lstrip('"').startswith(tuple("=+-@"))


def test_the_defaults_pass_their_own_validation():
    assert load_settings(ROOT / "grader" / "defaults.toml") == load_settings()


def test_settings_change_only_what_they_name(tmp_path):
    text = "[points.e_step]\nvalues = 1\n[late]\ndue = 2026-11-13\n[late.extensions]\na = '2026-11-15 17:00'"
    settings = load_settings(write_files(tmp_path, {"s.toml": text.encode("utf-8-sig")}) / "s.toml")
    assert (settings.points["e_step"]["values"], settings.points["e_step"]["far_points"]) == (1, 3)
    assert settings.late.due == datetime(2026, 11, 13, 23, 59, 59)
    assert settings.late.extensions == {"a": datetime(2026, 11, 15, 17)}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[points.e_step]\nvalue = 1", "Did you mean values"),
        ("[points.e_step]\nvalues = -1", "0 or more"),
        ("[limits]\ncall_seconds = 'soon'", "limits.call_seconds"),
        ("[limits]\nslack = nan", "slack must be above 0"),
        ("[late]\npercent_per_day = 10", "needs a due date"),
        ("[late]\ndue = '11/12/2026'", "must be written like"),
        ("limits = 3", "limits"),
        ("[limits", "s.toml"),
    ],
)
def test_bad_settings_get_a_message_that_names_the_cause(tmp_path, text, words):
    with pytest.raises(GraderError, match=words):
        load_settings(write_files(tmp_path, {"s.toml": text}) / "s.toml")
