"""The Gradescope zip, set up and run as Gradescope's documentation says that it is."""

import json
import os
import shutil
import sys

import pytest

from tests.conftest import ROOT, SPECS, edited, needs, run_grader, stored, with_prelude, write_files
from tests.installing import EXAMPLES, HAND_INS, copy_hand_ins, make_release, run, variables

pytestmark = [pytest.mark.installs, pytest.mark.skipif(sys.platform != "linux", reason="Gradescope is Linux")]
WITHOUT_CALLS = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for call in sys.argv[1].split():
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), call)
rules.load()
os.execvp("bash", ["bash", sys.argv[2]])
"""


def unpack(root):
    release = make_release(root / "release", "", "--package", "torch==2.13.0")
    shutil.unpack_archive(release.autograder, root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    return root


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = unpack(tmp_path_factory.mktemp("autograder"))
    # An empty index, so that torch comes from wherever this machine's pip gets packages.
    index = tmp_path_factory.mktemp("index").as_uri()
    run("bash", root / "source" / "setup.sh", env=variables(TORCH_INDEX=index))
    return root


@pytest.fixture(scope="module", params=["the grader's Python", "--python"])
def local(request, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    options = ["--python", root / "venv" / "bin" / "python"] if request.param == "--python" else []
    batch = run_grader("batch", copy_hand_ins(folder / "class"), "--out", folder / "out", *options)
    assert batch.returncode == 0, batch.stderr
    return folder / "out"


def results(root, submission, without=""):
    shutil.rmtree(root / "submission", ignore_errors=True)
    shutil.copytree(submission, root / "submission")
    run(sys.executable, "-c", WITHOUT_CALLS, without, root / "run_autograder")
    return json.loads((root / "results" / "results.json").read_bytes())


def assert_same(shown, result):
    assert shown["score"] == result["score"]
    assert len(shown["tests"]) == len(result["checks"])
    for test, check in zip(shown["tests"], result["checks"], strict=True):
        assert test["name"].startswith(f"{check['subject']}: {check['title']}")
        assert (test["score"], test["max_score"]) == (check["points"], check["max_points"])
        assert test["name"].endswith("[review]") == (check["status"] == "review")
        if check["subject"].startswith(("pdf.", "spec.")):  # the code's messages quote the seed's numbers
            assert check["message"] in test["output"]


@pytest.mark.parametrize("name", HAND_INS)
def test_a_pdf_and_scripts_grade_as_they_do_locally(root, local, name):
    assert_same(results(root, EXAMPLES / name), stored(local, name))


def test_without_landlock_the_chroot_is_the_one_from_setup(root, local):
    needs(os.geteuid() == 0, "root")
    (torch,) = root.glob("jail/**/site-packages/torch/__init__.py")
    links = torch.stat().st_nlink, torch.stat().st_ctime_ns  # a new link to it would change the time
    name = "own_way_of_drawing"
    assert_same(results(root, EXAMPLES / name, without="landlock_create_ruleset"), stored(local, name))
    assert links[0] == 2 and (torch.stat().st_nlink, torch.stat().st_ctime_ns) == links
    assert os.listdir(root / "jail" / "scratch") == []
    assert not list(root.glob("jail/**/site-packages/reference"))


@pytest.mark.parametrize("without", ["", "landlock_create_ruleset"])
def test_the_courses_packages_are_there(root, tmp_path, without):
    needs(os.geteuid() == 0 or not without, "root")
    body = (
        "import torch, skimage, scipy.stats, matplotlib.pyplot as plt\ntorch.eye(2).inverse(); plt.plot([0])"
    )
    write_files(tmp_path, {"lab6.py": with_prelude("mdl", body), "specs.md": SPECS})
    shown = results(root, tmp_path, without)
    assert shown["score"] == 100, shown["output"]


def test_a_mistake_is_named(root, tmp_path):
    write_files(tmp_path, {"lab6.py": edited("-0.5 * mahalanobis", "-mahalanobis"), "specs.md": SPECS})
    shown = results(root, tmp_path)
    assert shown["score"] == sum(test["score"] for test in shown["tests"]) < 100
    assert {test["status"] for test in shown["tests"]} == {"passed", "failed"}
    assert "lacks its ½" in shown["output"]


def test_a_run_that_fails_still_leaves_results(tmp_path):
    assert "not a grade" in results(unpack(tmp_path), ROOT / "student_template")["output"]
