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
MIXED = ["", "\n\n" + PYPLOT, SPECIAL, STATS + "\n\n" + PYPLOT]
FAULT_SHARE = 0.3


def write_class(folder: Path, size: int, kind: str = "mixed", seed: int = 0) -> None:
    """`kind` is mixed, scripts or torch. Everyone has specifications. In a mixed class 30% have a fault."""
    rng = random.Random(seed)
    # The scipy styles replace the density, so their mistakes must lie elsewhere.
    faults = [next(m.sources()) for m in mistakes.catalogue() if m.edit and m.equation != "(1)"]
    faulty = set(rng.sample(range(size), round(FAULT_SHARE * size)))
    documents = sorted((CORPUS / "specs" / "complete").glob("*/*.md"))
    specs = [path for path in documents if list(path.parent.iterdir()) == [path]]
    for number in range(size):
        source = rng.choice(faults) if number in faulty and kind == "mixed" else mistakes.SOLUTION
        if kind == "torch":
            source = (CORPUS / "right" / "torch_float64_tensors_only" / "lab6.py").read_text("utf-8")
        else:
            source += EXPERIMENTS if kind == "scripts" else MIXED[number % 4]
        student = folder / f"student{number:04}"
        student.mkdir(parents=True)
        (student / "lab6.py").write_text(f"{source}\nSTUDENT = {number}\n", "utf-8")
        (student / "specs.md").write_text(
            f"{rng.choice(specs).read_text('utf-8')}\n<!-- {number} -->\n", "utf-8"
        )
