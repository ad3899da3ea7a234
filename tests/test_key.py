"""The key builds only what a submission calls for, and any process may build it."""

import os
import pickle
import subprocess
import sys

import pytest

from grader.answers import private_key, public_key, whole_public_key
from grader.grade import grade
from grader.intake.submission import Submission
from grader.judging.key import Key
from grader.lab.functions import FUNCTIONS
from grader.sandbox.confined import wire
from grader.settings import load_settings
from reference.mistakes import SOLUTION
from tests.conftest import edited

ALWAYS_READ = {"checks", "handout", "reading1.draw", "reading1.experiments"}


@pytest.mark.parametrize(
    ("source", "parts"),
    [
        (SOLUTION, set()),
        (edited("scatter / count", "scatter / N"), {"m_step.singles"}),
        (edited("np.log(N * p)", "np.log(N * p + 3)"), {"mdl.singles", "mdl.pairs"}),
    ],
    ids=["right", "a known mistake", "an unknown one"],
)
def test_grading_reads_only_the_parts_that_it_needs(sandbox, source, parts):
    asked = set()

    def read_part(name):
        asked.add(name)
        return wire.encode(public_key().part(name))

    submission = Submission("sample", {"lab6.py": source.encode()})
    grade(submission, Key(read_part), load_settings(), sandbox.client)
    assert asked == ALWAYS_READ | parts


def test_processes_that_build_one_part_at_once_all_get_it(tmp_path):
    code = "from grader.answers import public_key; print(len(public_key().mistakes('mdl').pairs))"
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    builders = [
        subprocess.Popen([sys.executable, "-c", code], env=environment, stdout=subprocess.PIPE)
        for _ in range(2)
    ]
    counts = [int(builder.communicate()[0]) for builder in builders]
    assert counts == [len(public_key().mistakes("mdl").pairs)] * 2


def test_a_key_sent_to_another_process_carries_only_its_private_checks():
    key = private_key(1)
    before = pickle.dumps(key)
    assert key.mistakes("mdl").singles and pickle.dumps(key) == before
    for function in FUNCTIONS:
        for ours, theirs in zip(key.cases(function), pickle.loads(before).cases(function), strict=True):
            assert wire.encode([ours.arguments, ours.expected]) == wire.encode(
                [theirs.arguments, theirs.expected]
            )


def test_the_kits_key_needs_nothing_but_its_own_bytes():
    key = Key(whole_public_key().__getitem__)
    assert all(key.mistakes(function).singles and key.mistakes(function).pairs for function in FUNCTIONS)
    assert key.part("reading6.experiments")["mdl"][3] == pytest.approx(1907.39, abs=0.01)
