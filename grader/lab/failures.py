"""What to tell a student whose function gave no result."""

from grader.judging.failures import GPU_WORDS, needs_a_person
from grader.lab import functions as lab
from grader.sandbox.program import Failure


def failure_message(function: str, failure: Failure, case: str) -> str:
    detail = failure.message
    if failure.kind == "no_module" and needs_a_person(failure):
        if detail.partition(".")[0] in lab.COURSE_PACKAGES:
            return (
                f"{function} needs {detail}, a course package that this machine lacks. "
                "Install it, or give the course environment's interpreter with --python, and grade again."
            )
        return (
            f"{function} imports {detail}, which is neither installed here nor among the submitted files. "
            "If it is the student's file, it must be handed in; if a package, install it or use --python."
        )
    if any(word in detail for word in GPU_WORDS):
        return f"{function} asks for a GPU, which the grader does not offer ({detail})."
    return {
        "missing": f"{function} was not found. Define it at the top level of {lab.MODULE}.py, "
        "under exactly this name.",
        "stub": f"{function} is not written yet.",
        "ambiguous": (
            f"{function} has different versions in {detail}. The grader does not guess which is meant."
        ),
        "refused": f"{function} needs something that the sandbox does not allow ({detail}).",
        "library": f"{function} hands its work to a library's mixture model: {detail}.",
        "no_module": f"{function} tries to import {detail}, which student code may not use.",
        "budget": f"{function} was not finished when the time allowed for a whole submission ran out.",
        "timeout": f"{function} did not finish in time on {case}"
        + (f" (limit {detail} s)." if detail else "."),
        "died": f"{function} ended the Python process on {case} ({detail}).",
        "memory": f"{function} ran out of memory on {case}.",
        "output": f"{function} printed or wrote too much output on {case}.",
        "too_large": f"{function} returned something far too large on {case}.",
        "error": f"{function} raised an error on {case}: {detail}",
    }[failure.kind]
