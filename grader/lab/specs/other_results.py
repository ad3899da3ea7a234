"""The results that are not one of the lab's arrays: a float, run_em's history, and the search's record."""

import re

from grader.lab.specs.claims import either
from grader.lab.specs.clauses import SCALAR, Clause
from grader.lab.specs.models import Gap, Specification
from grader.lab.specs.shapes import shapes_in, show

ALL_PARAMETERS = either(
    r"\b(?:parameters?|params|theta|mixture|model|triple|three arrays|(?:same|those|these|all) three)\b"
)
CONTAINER = either(
    r"list|dict|array|tuple|sequence|vector|record|map|table|object|dataclass|keyed|R\^|float|\{"
)
COUNT = r"(?:num_iterations|n_iter\w*|num_iters?|iterations|\b[TKI]\b)"
EACH_ITERATION = either(
    r"(?:each|every|per|all)[ _-](?:\w+[ -]){0,2}(?:iter|pass|round|step|update|loop|repe|sweep|cycle"
    r"|alternat|epoch)"
)
ONE_PER = either(r"(?:\bone (?:[\w-]+ ){0,3}(?:per|each)|after (?:each|every)) (?!comp|clus|class|gauss)")
HISTORY = either(r"list|hist|trace|likelihood|\blls?\b|log_?lik|\(3\)")
WITH_START = re.compile(rf"{COUNT}\)? ?(\+|plus) ?(1|one)\b|\b1 ?\+ ?{COUNT}|one more (\w+ )?than")
WITHOUT_START = re.compile(
    rf"(length|len|size|list of|exactly|has|holds|\w\) ?==?)[ :=-]+(of |is )?{COUNT}"
    rf"(?! (times|iter|round|pass|EM|step))|\({COUNT},\)|\[{COUNT},?\]|: {COUNT} \|"
    rf"|{COUNT} (stored |recorded |successive )?(floats|values|entries|numbers|elements|log|scalars)"
)
START_BESIDES = either(r"(?:plus|and|after|preceded by) (?:one|the) [\w ]{0,20}(?:initial|start)")
SEARCH_PARTS = {
    "the MDL of each order": either(r"mdl|score|description length|\(12\)|criterion"),
    "the parameters of each order": either(
        ALL_PARAMETERS.pattern, r"weights|means|priors|\bfits?\b|models|estimates|M ?(?:[×x,]|by) ?p"
    ),
    "the MDL after each iteration": either(
        EACH_ITERATION.pattern,
        r"trace|curve|histor|trajector|D11|\bT\b|iter|after (?:each|every)|running|one per",
    ),
    "the form of each result: its container, length or shape": either(
        CONTAINER.pattern, r"length|entries|\(M"
    ),
}


def other_result_gaps(
    spec: Specification, clauses: list[Clause], outputs: list[Clause], history_has_start: bool | None
) -> list[Gap]:
    line = outputs[0].line if outputs else spec.line_of("outputs", "interface")
    if spec.function in ("log_likelihood", "mdl"):
        return _scalar(spec, clauses, outputs, line)
    if spec.function == "run_em":
        return _history(clauses, outputs, line, history_has_start)
    return _search(spec, clauses, outputs, line) if spec.function == "estimate_order" else []


def _scalar(spec: Specification, clauses: list[Clause], outputs: list[Clause], line: int) -> list[Gap]:
    arrays = (
        [found for clause in outputs for found in shapes_in(clause.text)] if spec.written("outputs") else []
    )
    if any(re.search(SCALAR, clause.text) for clause in (outputs if arrays else clauses)):
        return []
    if arrays:
        return [Gap(line=line, text=f"The result is one float, not an array {show(arrays[0].shape)}.")]
    if not outputs:
        return [Gap(line=line, text="Add the return value: what it means, and that it is one float.")]
    return [
        Gap(line=line, text="Say that the result is one float.", is_certain=bool(spec.written("outputs")))
    ]


def _history(
    clauses: list[Clause], outputs: list[Clause], line: int, code_has_start: bool | None
) -> list[Gap]:
    about = [clause for clause in outputs if HISTORY.search(clause.text)]
    if not about:
        has_other_words = any(re.search(COUNT, c.text) or EACH_ITERATION.search(c.text) for c in outputs)
        text = "Add the returned list of log likelihoods, with its length."
        return [Gap(line=line, text=text, is_certain=not has_other_words)]
    text = " ".join(clause.text for clause in clauses if clause.side != "in" or "length" in clause.text)
    with_start, without = WITH_START.search(text), WITHOUT_START.search(text)
    if not (
        with_start or without or any(EACH_ITERATION.search(c.text) or ONE_PER.search(c.text) for c in outputs)
    ):
        is_unclear = any(re.search(rf"{COUNT}|\b(each|every|per|by)\b", clause.text) for clause in outputs)
        is_unclear = is_unclear or any(EACH_ITERATION.search(clause.text) for clause in clauses)
        return [
            Gap(
                line=about[0].line,
                text="Give the length of the list of log likelihoods.",
                is_certain=not is_unclear,
            )
        ]
    is_plainly_without = without and not any(START_BESIDES.search(clause.text) for clause in about)
    claim = True if with_start else False if is_plainly_without else None
    if claim is None or code_has_start in (None, claim):
        return []
    lengths = {True: "num_iterations + 1", False: "num_iterations"}
    finding = (
        f"This says that the history has {lengths[claim]} entries, "
        f"but your run_em returns {lengths[not claim]}."
    )
    allows_both = with_start and without and re.search(r"\bor\b", text)
    stated = next(
        (c for c in clauses if c.side != "in" and (WITH_START if claim else WITHOUT_START).search(c.text)),
        about[-1],
    )
    return [Gap(line=stated.line, text=finding, is_certain=not allows_both)]


def _search(spec: Specification, clauses: list[Clause], outputs: list[Clause], line: int) -> list[Gap]:
    text = " ".join(clause.text for clause in outputs)
    if not text:
        may_be_in_prose = not spec.written("inputs") and any(
            re.search(r"(?i)list|dict|record", c.text) for c in clauses
        )
        finding = "Add the return value: each order's MDL and parameters, and the per-iteration MDL."
        return [Gap(line=line, text=finding, is_certain=not may_be_in_prose)]
    has_three_things = len(CONTAINER.findall(text)) >= 3
    says_when = len(re.findall(r"(?i)\b(after|each|every|per|by)\b", text)) >= 3
    if has_three_things and says_when and SEARCH_PARTS["the parameters of each order"].search(text):
        return []  # in the student's own words
    is_certain = bool(spec.written("outputs")) and not has_three_things
    return [
        Gap(line=line, text=f"Add to the return value {what}.", is_certain=is_certain)
        for what, pattern in SEARCH_PARTS.items()
        if not pattern.search(text)
    ]
