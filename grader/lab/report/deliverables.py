"""The thirteen deliverables, and what each holds."""

from grader.documents.blocks import Block
from grader.lab.handout import NUM_RUNS, RANDOM_STARTS
from grader.lab.phrases import in_words

Located = dict[str, list[Block]]  # by deliverable

TITLES = {
    "D1": "The data, by true class",
    "D2": "The two derivations",
    "D3": "The specifications of Part 1",
    "D4": "The four checks",
    "D5": "The cost curve of Step 8",
    "D6": "The estimates beside the true values",
    "D7": "The hard labels",
    "D8": f"The {in_words(NUM_RUNS)} cost curves and final costs",
    "D9": f"The {in_words(RANDOM_STARTS)} random starts",
    "D10": "The specifications of Part 2",
    "D11": "The MDL after each iteration",
    "D12": "The MDL of each order",
    "D13": "The six answers",
}
WITH_PLOT = ("D1", "D5", "D7", "D8", "D9", "D11", "D12")
WITH_TABLE = ("D3", "D4", "D6", "D7", "D8", "D12")
SPECIFIED_IN = {
    "D3": ("e_step", "m_step", "log_likelihood", "run_em"),
    "D10": ("mdl", "merge_closest", "estimate_order"),
}
# Those that come from one experiment often share a heading or a figure.
OF_STEP_8 = ("D5", "D6", "D7")
OF_STEP_9 = ("D8", "D9")
OF_STEP_10 = ("D11", "D12")
SIBLINGS = (OF_STEP_8, OF_STEP_9, OF_STEP_10)


def siblings_of(name: str) -> tuple[str, ...]:
    """With itself."""
    return next((group for group in SIBLINGS if name in group), (name,))
