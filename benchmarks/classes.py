"""Makes classes of distinct submissions to time."""

import random
from pathlib import Path

from benchmarks.harness import CORPUS
from reference import mistakes

PYPLOT = "import matplotlib.pyplot as plt\n"
SPECIAL = """

from scipy.special import logsumexp


def log_sum_exp(values):
    return logsumexp(values, axis=1)
"""
STATS = """

from scipy.stats import multivariate_normal


def log_gaussian(Y, mean, covariance):
    return multivariate_normal.logpdf(Y, mean, covariance)
"""
EXPERIMENTS = """

import matplotlib.pyplot as plt
rng = np.random.default_rng(0)
labels = rng.choice(3, 500, p=[0.4, 0.4, 0.2])
y = np.array([[2, 2], [-2, -2], [5.5, 2]])[labels] + rng.standard_normal((500, 2))
for s in range(6):
    plt.plot(run_em(y, *initial_mixture(y[s : s + 3]), 20)[3])
plt.show()
print(estimate_order(y, 9, y[:9], 20)[0])
"""
DRAW_AND_FIT = """
import matplotlib.pyplot as plt
import numpy as np

from lab6 import estimate_order, initial_mixture, run_em

MEANS = np.array([[2, 2], [-2, -2], [5.5, 2]])
COVARIANCES = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])
rng = np.random.default_rng(0)
x = rng.choice(3, 500, p=[0.4, 0.4, 0.2])
y = np.array([{sample} for m in x])
plt.scatter(*y.T, c=x)
plt.savefig("d1.png")
plt.plot(run_em(y, *initial_mixture(y[:3]), 20)[3])
print(estimate_order(y, 9, y[:9], 20)[0])
"""
SAMPLES = [
    "rng.multivariate_normal(MEANS[m], COVARIANCES[m])",
    "MEANS[m] + np.linalg.cholesky(COVARIANCES[m]) @ rng.standard_normal(2)",
    "rng.multivariate_normal(MEANS[m], COVARIANCES[m])",
    "MEANS[m] + np.linalg.cholesky(COVARIANCES[m]) @ rng.standard_normal(2)",
    "MEANS[m] + rng.standard_normal((2, 2))[0] @ np.linalg.cholesky(COVARIANCES[m]).T",  # none of the six
]
MIXED = ["", "\n\n" + PYPLOT, SPECIAL, STATS + "\n\n" + PYPLOT]
FAULT_SHARE = 0.3


def write_class(folder: Path, size: int, kind: str = "mixed", seed: int = 0) -> None:
    """`kind` is mixed, pdf, scripts or torch. A class of PDFs has the mixed code, of which 30% is faulty."""
    rng = random.Random(seed)
    # The scipy styles replace the density, so their mistakes must lie elsewhere.
    faults = [next(m.sources()) for m in mistakes.catalogue() if m.edit and m.equation != "(1)"]
    faulty = set(rng.sample(range(size), round(FAULT_SHARE * size)))
    documents = sorted((CORPUS / "specs" / "complete").glob("*/*.md"))
    specs = [path for path in documents if list(path.parent.iterdir()) == [path]]
    reports = sorted((CORPUS / "hand_ins").glob("*/*.pdf"))
    for number in range(size):
        source = rng.choice(faults) if number in faulty and kind in ("mixed", "pdf") else mistakes.SOLUTION
        if kind == "torch":
            source = (CORPUS / "right" / "torch_float64_tensors_only" / "lab6.py").read_text("utf-8")
        else:
            source += EXPERIMENTS if kind == "scripts" else MIXED[number % 4]
        student = folder / f"student{number:04}"
        student.mkdir(parents=True)
        (student / "lab6.py").write_text(f"{source}\nSTUDENT = {number}\n", "utf-8")
        if kind == "pdf":
            (student / "report.pdf").write_bytes(rng.choice(reports).read_bytes() + b"%%%d\n" % number)
            (student / "experiments.py").write_text(DRAW_AND_FIT.format(sample=rng.choice(SAMPLES)), "utf-8")
            continue
        (student / "specs.md").write_text(
            f"{rng.choice(specs).read_text('utf-8')}\n<!-- {number} -->\n", "utf-8"
        )
