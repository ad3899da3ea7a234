"""Which failures may not be the student's own."""

from grader.sandbox.launcher import OWN_PACKAGES
from grader.sandbox.program import Failure

GPU_WORDS = ("CUDA", "NVIDIA", "for mps devices")


def needs_a_person(failure: Failure) -> bool:
    if failure.kind == "no_module":
        return failure.message.partition(".")[0] not in OWN_PACKAGES
    on_gpu = any(word in failure.message for word in GPU_WORDS)
    return on_gpu or failure.kind in ("library", "refused", "ambiguous", "budget")


def can_retry(failure: Failure) -> bool:
    """Another run may go better, once the machine has been put right."""
    return failure.kind == "budget"
