"""The lab's seven functions: their arguments and outputs, and which are built on which."""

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
PAIR = "the pair merged"
OUTPUTS = {  # of the functions that have several, which are judged one by one
    "m_step": MIXTURE,
    "run_em": (*MIXTURE, "history"),
    "merge_closest": (PAIR, *MIXTURE),
}


class Sizes(NamedTuple):
    N: int
    M: int  # for a search, the order that it starts from
    p: int
    iterations: int  # 0 for a function that does not iterate

    def __str__(self) -> str:
        shape = f"N = {self.N}, M = {self.M}, p = {self.p}"
        if self.iterations == 1:
            return f"{shape}, 1 iteration"
        return f"{shape}, {self.iterations} iterations" if self.iterations else shape


def sizes(function: str, arguments: Sequence[Any]) -> Sizes:
    Y, second, *_ = arguments  # the second is max_order, P or the weights
    N, p = Y.shape
    M = second if function == "estimate_order" else second.shape[-1]
    return Sizes(N, M, p, arguments[-1] if "num_iterations" in ARGUMENTS[function] else 0)


def sizes_of(case: "Case") -> Sizes:
    return sizes(case.function, case.arguments)


def work(function: str, arguments: Sequence[Any]) -> int:
    """A count to which the call's running time is roughly proportional."""
    N, M, _, iterations = sizes(function, arguments)
    if function == "merge_closest":
        return M * M
    components = sum(range(M + 1)) if function == "estimate_order" else M
    return N * components * (iterations + 1)
