"""Finding the seven functions, and surviving what stands around them."""

import io
import json
import sys
import venv
from pathlib import Path

import numpy as np
import pytest

from grader.result import to_json
from grader.sandbox.launcher import FreshClient, Sandbox
from reference import data
from reference.mistakes import SOLUTION
from tests.conftest import by_id, edited, subjects, with_prelude

WRONG = edited("np.log(N * p)", "np.log(N)")
PART1, PART2 = SOLUTION[: SOLUTION.index("def penalty")], SOLUTION[SOLUTION.index("def penalty") :]
STUBS = (Path(__file__).parent.parent / "student_template" / "lab6.py").read_text()


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]})


def code_score(result):
    return sum(check.points for check in result.checks if not check.subject.startswith("spec."))


@pytest.mark.parametrize(
    "files",
    [
        {"Lab6.py": SOLUTION},
        {"lab6 (1).py": SOLUTION, "lab6.py": f"# the same again\n{SOLUTION}"},
        {"lab6.py": STUBS, "mine.py": SOLUTION},
        {"lab6.py": SOLUTION, "lab6_old.py": WRONG, "old/lab6.py": WRONG, "lab5/lab6.py": WRONG},
        {"em (1).py": PART1, "order.py": f"from em import *\n{PART2}"},
        {"em.py": PART1, "order.py": f"from .em import *\n{PART2}"},
        {"lab6/em.py": PART1, "lab6/lab6.py": f"from lab6.em import *\n{PART2}"},
        {
            "lab5/em.py": PART1,
            "lab6/a.py": f"import sys\nsys.path.append('../lab5')\nfrom em import *\n{PART2}",
        },
        {
            "lab5/em.py": PART1,
            "lab6/b.py": f"import sys\nsys.path.append(__file__[:-4] + '../lab5')\nfrom em import *\n{PART2}",
        },
        {"redirects.py": f"import sys\n{SOLUTION}\nsys.stdout = open('log', 'w')\nsys.stdout.close()"},
        {"strict.py": f"{SOLUTION}\nnp.seterr(all='raise')"},
        {"sweep.py": f"{SOLUTION}\nprint(run_em(y, *start, 20))\nRIDGE = 0.0\nrange = 5"},
        {"guarded.py": edited("RIDGE = 1e-6", "") + "if __name__ == '__main__':\n    RIDGE = 1e-6"},
        {"asks.py": "VERBOSE = input() == 'y'\n" + with_prelude("mdl", "assert not VERBOSE")},
        {"unused.py": edited("import numpy as np", "import not_installed, numpy as np")},
        {"reads.py": edited("RIDGE = 1e-6", "RIDGE = float(open('eps.txt').read())"), "eps.txt": "1e-6"},
        {
            "plots.py": with_prelude(
                "estimate_order", "import matplotlib.pyplot as plt; plt.savefig('absent/a.png')"
            )
        },
        {"odd.py": SOLUTION, "data.npy": b"\x93NUMPY\x01\x00\x03\x00{(\n"},
        {"work.ipynb": notebook("%matplotlib inline\n!ls", WRONG, "this is not ( python", SOLUTION)},
        {"lab6.py": SOLUTION.replace("\n", "\r\n").encode("utf-16")},
        {"lab6.py": f"# café\n{SOLUTION}".encode("cp1252")},
        {"lab6.py": edited("RIDGE = 1e-6", "def setup():\n    global RIDGE\n    RIDGE = 1e-6\nsetup()")},
        {"lab6.py": edited("RIDGE = 1e-6", "C = {}\nC.update(r=1e-6)", "RIDGE * np", "C['r'] * np")},
        {"lab6.py": edited("import numpy as np", "import numpy as np\nimport numpy as np2") + "mdl = []\n"},
    ],
    ids=lambda files: "+".join(files),
)
def test_the_functions_are_found(graded, files):
    assert code_score(graded(files)) == 72


def test_a_tie_between_different_versions_is_not_guessed(graded):
    result = graded({"lab6.py": SOLUTION, "lab6 (1).py": WRONG})
    assert subjects(result, "review") == {"mdl", "estimate_order"} and not subjects(result, "failed")
    assert "lab6 (1).py and lab6.py" in by_id(result)["mdl.values"].message


@pytest.mark.parametrize(
    "script",
    [
        "import matplotlib\nmatplotlib.use('TkAgg')\nimport matplotlib.pyplot as "
        "plt\nplt.plot([1])\nplt.show()",
        "name = input('file? ')",
        "import sys\nsys.exit()",
        "raise SystemExit",
        "import os\nos.abort()",
        "import numpy\ny = numpy.load('missing.npz')['y']\nprint(y.shape)",
        "while True:\n    pass",
    ],
)
def test_script_code_before_and_after_the_definitions_costs_nothing(graded, script):
    result = graded(f"{script}\n{SOLUTION}\n{script}\n")
    assert result.score == 100
    assert any("skipped" in note and "lab6.py:" in note for note in result.notes)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    cost = -log", "    cost = = -log"),
        ("    cost = -log", "    cost = (-log"),
        ("    return cost +", "  return cost +"),
    ],
)
def test_a_syntax_error_is_shown_at_its_line_and_costs_one_function(graded, old, new):
    source = edited(old, new)
    result = graded(source)
    line = source[: source.index(new)].count("\n") + 1
    assert subjects(result, "failed") == {"submission", "mdl"}
    assert result.problems[0].locations[0].line == by_id(result)["mdl.values"].locations[0].line == line


def test_a_notebook_crash_is_shown_at_its_cell(graded):
    result = graded({"a.ipynb": notebook(SOLUTION, "def mdl(*args):\n    return 1 / 0")})
    assert str(by_id(result)["mdl.values"].locations[0]) == "a.ipynb, cell 2, line 2"


def test_a_librarys_mixture_model_goes_to_review(graded):
    result = graded(
        "from sklearn.mixture import GaussianMixture\n" + with_prelude("run_em", "GaussianMixture()")
    )
    assert subjects(result, "review") == {"run_em", "estimate_order"}
    assert "library" in by_id(result)["run_em.step8"].message


def test_something_harmless_that_the_sandbox_refuses_goes_to_review(graded):
    result = graded(with_prelude("merge_closest", "import shutil; shutil.copy(__file__, 'copy')"))
    assert result.score + result.held_back == 100


def test_a_docstring_that_is_not_valid_unicode_can_be_saved(graded):
    result = graded({"lab6.py": 'def e_step(Y):\n    "Each column of P sums to 1 \\ud83d"\n    return Y'})
    assert b"each row" in to_json(result)


def test_a_library_used_only_to_compare_with_costs_nothing(graded):
    assert (
        graded(f"from sklearn.mixture import GaussianMixture\n{SOLUTION}\nGaussianMixture(3)\n").score == 100
    )


@pytest.mark.skipif(sys.platform == "win32", reason="links packages into an environment")
def test_another_interpreter_is_used_and_its_missing_course_package_is_the_instructors_problem(
    graded, tmp_path
):
    venv.create(tmp_path, symlinks=True)
    (packages,) = tmp_path.glob("lib/*/site-packages")
    for folder in Path(np.__file__).parent.parent.glob("numpy*"):
        (packages / folder.name).symlink_to(folder)
    with Sandbox(str(tmp_path / "bin" / "python")) as sandbox:
        assert graded(SOLUTION, client=sandbox.client).score == 100
        result = graded("import torch\n" + with_prelude("mdl", "torch.zeros(1)"), client=sandbox.client)
    assert (result.score, result.held_back) == (85, 15)
    assert "--python" in by_id(result)["mdl.values"].message


def test_the_way_of_macos_and_windows_grades_alike(graded):
    client = FreshClient(sys.executable)
    assert graded(with_prelude("mdl", "print('chatter')"), client=client).score == 100
    for code in ("while True: pass", "import os; os._exit(0)"):
        assert subjects(graded(with_prelude("merge_closest", code), client=client), "failed") == {
            "merge_closest"
        }


def saved(save, *arrays, **named):
    stream = io.BytesIO()
    save(stream, *arrays, **named)
    return stream.getvalue()


def as_csv(Y, labels, separator, decimal="."):
    rows = (
        separator.join(f"{value:.5f}".replace(".", decimal) for value in y) + f"{separator}{x}"
        for y, x in zip(Y, labels, strict=True)
    )
    return "Step 4 data\n\n" + separator.join(["y1", "y2", "label"]) + "\r\n" + "\r\n".join(rows)


@pytest.mark.parametrize(
    ("number", "name", "save"),
    [
        (1, "data.npz", lambda Y, x: saved(np.savez, x=x, y=Y, means=data.TRUE_MEANS)),
        (2, "y.npy", lambda Y, x: saved(np.save, Y.T.astype("float32"))),
        (3, "a.csv", lambda Y, x: as_csv(Y, x, ",")),
        (4, "b.CSV", lambda Y, x: as_csv(Y, x, ";", ",").encode("utf-16")),
        (5, "c.csv", lambda Y, x: as_csv(Y, x, " ")),
        (6, "d.npz", lambda Y, x: saved(np.savez_compressed, y=Y, notes=np.array([{}]))),
    ],
)
def test_a_data_file_is_told_which_reading_it_is(graded, number, name, save):
    check = by_id(graded({name: save(*data.generate(data.READINGS[number - 1]))}))["data.step4"]
    assert f"reading {number} of" in check.message and check.max_points == 0
    assert ["1846.589", "1877.383", "1905.624", "1906.273", "1850.582", "1853.887"][
        number - 1
    ] in check.message


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        (lambda Y: Y[::-1], "passed", "none of the six"),
        (lambda Y: Y[:300], "failed", "300 samples"),
        (lambda Y: Y + 3, "failed", "mean"),
    ],
)
def test_other_data_get_advice_that_is_no_fault(graded, change, status, words):
    result = graded({"lab6.py": SOLUTION, "data.npy": saved(np.save, change(data.generate()[0]))})
    check = by_id(result)["data.step4"]
    assert check.status == status and words in check.message and check not in result.problems
