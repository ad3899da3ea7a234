"""The lab's seven functions: their arguments, and which are built on which."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from grader.judging.key import Case

MIXTURE = ("weights", "means", "covariances")
ARGUMENTS = {
    "e_step": ("Y", *MIXTURE),
    "m_step": ("Y", "P"),
    "log_likelihood": ("Y", *MIXTURE),
    "run_em": ("Y", *MIXTURE, "num_iterations"),
    "mdl": ("Y", *MIXTURE),
    "merge_closest": ("Y", *MIXTURE),
    "estimate_order": ("Y", "max_order", "initial_means", "num_iterations"),
}
FUNCTIONS = tuple(ARGUMENTS)  # in the order in which the lab builds them
BUILT_ON: dict[str, tuple[str, ...]] = {
    "e_step": (),
    "m_step": (),
    "log_likelihood": (),
    "run_em": ("e_step", "m_step", "log_likelihood"),
    "mdl": ("log_likelihood",),
    "merge_closest": (),
    "estimate_order": ("e_step", "m_step", "log_likelihood", "run_em", "mdl", "merge_closest"),
}


def max_points(points: dict[str, dict[str, float]]) -> dict[str, float]:
    """The points of every check, by id, from the settings' table."""
    tables = {name: points[name] for name in FUNCTIONS} | {
        f"spec.{name}": points["spec"] for name in FUNCTIONS
    }
    return {f"{subject}.{name}": value for subject, table in tables.items() for name, value in table.items()}


class Sizes(NamedTuple):
    N: int
    M: int  # for a search, the order that it starts from
    p: int
    iterations: int

    def __str__(self) -> str:
        count = f", {self.iterations} iteration{'s' * (self.iterations > 1)}" if self.iterations else ""
        return f"N = {self.N}, M = {self.M}, p = {self.p}{count}"


def sizes(function: str, arguments: Sequence[Any]) -> Sizes:
    N, p = arguments[0].shape
    M = arguments[1] if function == "estimate_order" else arguments[1].shape[-1]
    return Sizes(N, M, p, arguments[-1] if ARGUMENTS[function][-1] == "num_iterations" else 0)


def sizes_of(case: "Case") -> Sizes:
    return sizes(case.function, case.arguments)


def work(function: str, arguments: Sequence[Any]) -> int:
    """A count to which the call's running time is roughly proportional."""
    N, M, _, iterations = sizes(function, arguments)
    if function == "merge_closest":
        return M * M
    return N * (M * (M + 1) // 2 if function == "estimate_order" else M) * (iterations + 1)
