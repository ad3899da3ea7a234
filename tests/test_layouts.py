"""Right code in awkward, model-written layouts. The arithmetic is the reference's; the rest is not."""

import json
import pickle
import textwrap

import pytest

from grader.grade import grade
from grader.intake.collect import read_path
from grader.lab.functions import FUNCTIONS
from grader.settings import load_settings
from reference.mistakes import SOLUTION
from tests.conftest import edited, with_prelude, write_files
from tests.test_intake import zipped

EM, ORDER = SOLUTION[: SOLUTION.index("def penalty")], SOLUTION[SOLUTION.index("def penalty") :]
NAMES = ", ".join(FUNCTIONS)
DEMO = """
rng = np.random.default_rng(0)
data = rng.normal(size=(200, 2))
fit = run_em(data, *initial_mixture(data[:3]), 20)
"""


def ridge(code):
    return edited("RIDGE = 1e-6", code)


def indented(code):
    return textwrap.indent(code, "    ")


def notebook(*cells):
    return json.dumps({"nbformat": 4, "cells": [{"cell_type": "code", "source": cell} for cell in cells]})


LAYOUTS = {
    "toml beside the package": {
        "proj/settings.toml": "ridge = 1e-6",
        "proj/src/mix/__init__.py": "",
        "proj/src/mix/conf.py": "import pathlib, tomllib\n"
        "ROOT = pathlib.Path(__file__).resolve().parents[2]\n"
        "with (ROOT / 'Settings.toml').open('rb') as file:\n    VALUES = tomllib.load(file)",
        "proj/src/mix/algorithms.py": ridge("from mix import conf\nRIDGE = conf.VALUES['ridge']"),
    },
    "pickled settings in a zip in a zip": {
        "hand in.zip": zipped(
            {
                "code.zip": zipped(
                    {
                        "Lab 6/gmm.py": ridge("import pickle\nRIDGE = pickle.load(open('p.pkl', 'rb'))"),
                        "Lab 6/p.pkl": pickle.dumps(1e-6),
                    }
                )
            }
        )
    },
    "rotating log in a lost folder": {
        "em.py": "import logging.handlers\nlog = logging.getLogger('em')\n"
        "log.addHandler(logging.handlers.RotatingFileHandler('out/logs/em.log', 'a', 999, 1))\n"
        + with_prelude("m_step", "log.warning('step')")
    },
    "chdir to the laptop's folder": {
        "lab6.py": "import os\nos.chdir(r'C:\\Users\\student\\lab6')\n"
        + ridge("RIDGE = np.loadtxt('eps.txt')"),
        "eps.txt": "1e-6",
    },
    "absolute path of the laptop": {
        "lab6.py": ridge("RIDGE = float(open('/Users/student/lab6/eps.txt').read())"),
        "eps.txt": "1e-6",
    },
    "settings found by glob": {
        "lab6.py": ridge("import glob\nRIDGE = float(open(sorted(glob.glob('params/*.val'))[-1]).read())"),
        "params/v1.val": "1",
        "params/v2.val": "1e-6",
    },
    "settings in a dot folder": {
        "lab6.py": ridge("RIDGE = float(open('.config/ridge').read())"),
        ".config/ridge": "1e-6",
    },
    "colab notebook": {
        "Copy of Lab6.ipynb": notebook(
            "from google.colab import drive\ndrive.mount('/content/drive')\n%cd /content/drive/MyDrive",
            "!pip install numpy\nfiles = !ls",
            "%%time\n" + EM,
            DEMO.replace("initial_mixture(data[:3])", "start") + "fit?",
            ORDER,
        )
    },
    "notebook that writes its module": {
        "work.ipynb": notebook("%%writefile em.py\n" + EM, "from em import *", ORDER)
    },
    "notebook that runs another file": {"em.py": EM, "order.ipynb": notebook("%run em.py", ORDER)},
    "notebook that runs a notebook": {
        "em.ipynb": notebook(EM.replace("RIDGE = ", "%time RIDGE = ")),
        "order.ipynb": notebook("%run ./em.ipynb", ORDER),
    },
    "all under the guard": {"run.py": "if __name__ == '__main__':\n" + indented(SOLUTION + DEMO)},
    "all in a try": {
        "run.py": "try:\n" + indented(SOLUTION + DEMO) + "except KeyboardInterrupt:\n    print('stopped')\n"
    },
    "loaded by path": {
        "part 1.py": EM,
        "part 2.py": "import importlib.util\n"
        "spec = importlib.util.spec_from_file_location('em', 'part 1.py')\n"
        "em = importlib.util.module_from_spec(spec)\nspec.loader.exec_module(em)\n"
        "globals().update({k: v for k, v in vars(em).items() if k[0] != '_'})\n" + ORDER,
    },
    "exec of a sibling": {"a.py": EM, "b.py": "exec(open('a.py').read())\n" + ORDER},
    "sweep between the parts": {
        "hw.py": EM
        + "for RIDGE in (1e-1, 1e-3, 0):\n    y = np.eye(4)\n    m_step(y, np.ones((4, 1)))\n"
        + ORDER
    },
    "dataclass settings changed for a figure": {
        "lab6.py": edited(
            "RIDGE = 1e-6",
            "import dataclasses\n@dataclasses.dataclass\n"
            "class Options:\n    ridge: float = 1e-6\nOPT = Options()",
            "RIDGE * np",
            "OPT.ridge * np",
        )
        + "OPT.ridge = 0.1\n"
        + DEMO
    },
    "optional arguments with a required one": {
        "lab6.py": ridge(
            "import argparse\ncli = argparse.ArgumentParser()\ncli.add_argument('data')\n"
            "cli.add_argument('--ridge', type=float, default=1e-6)\nRIDGE = cli.parse_args().ridge"
        )
    },
    "module named as a standard one": {
        "statistics.py": EM,
        "select.py": "from statistics import *\n" + ORDER,
    },
    "import in the other case": {"EM_Core.py": EM, "lab6.py": "from em_core import *\n" + ORDER},
    "circular imports": {
        "em.py": EM + "\nimport order\n",
        "order.py": "import em\nfrom em import *\n" + ORDER,
    },
    "registered by a decorator": {
        "lab6.py": "STEPS = {}\ndef step(f):\n    STEPS[f.__name__] = f\n    return f\n"
        + edited("def e_step", "@step\ndef e_step", "P = e_step(", "P = STEPS['e_step'](")
        + DEMO
    },
    "checks itself as it loads": {
        "lab6.py": SOLUTION
        + DEMO
        + "assert fit[3][-1] > fit[3][0]\ndel rng, data, fit\nimport unittest\nunittest.main()\n"
    },
    "driver named lab6 with old copies around": {
        "lab6.py": f"from core.gmm import {NAMES}\nmdl_values = []\n",
        "core/gmm.py": SOLUTION,
        "core/gmm_old.py": edited("np.log(N * p)", "np.log(N)"),
        "core/.ipynb_checkpoints/gmm-checkpoint.py": "def e_step(): return 0",
    },
    "tabs, form feeds and old line ends": {
        "LAB6.PY": b"\xef\xbb\xbf"
        + SOLUTION.replace("    ", "\t").replace("\n\n\n", "\n\f\n").replace("\n", "\r").encode()
    },
}
# What these need is out of the grader's reach, so a person decides.
FOR_REVIEW = {
    "absolute path of the laptop",
    "settings in a dot folder",
    "optional arguments with a required one",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_right_code_is_not_marked_down_in_an_awkward_layout(tmp_path, sandbox, key, layout):
    submission = read_path(write_files(tmp_path, LAYOUTS[layout]))
    result = grade(submission, key, load_settings(), sandbox.client).result
    code = [check for check in result.checks if check.subject in (*FUNCTIONS, "submission")]
    expected = {"passed", "review"} if layout in FOR_REVIEW else {"passed"}
    assert {check.status for check in code} == expected, [check.message for check in result.problems]
