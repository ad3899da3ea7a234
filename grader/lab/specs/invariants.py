"""Part 3 of a specification: something true, and nothing false, that the output always satisfies."""

import re
from collections.abc import Collection

from grader.lab.specs import claims
from grader.lab.specs.claims import either
from grader.lab.specs.clauses import GIVES, SCALAR, sentences
from grader.lab.specs.models import Gap, Specification
from grader.lab.specs.shapes import shapes_in

HEDGE = either(
    r"\b(?:not|never|no|nor|none|nothing|neither|cannot|may|might|can|could|unlike|if|unless|would|any)\b|n't",
    r"\b(?:usually|typically|often|generally|in general|in practice|for (?:our|this|the lab|these))\b",
    r"\b(?:rather than|instead of|wrong|bug)\b",
)
OWN_NEGATION = either(r"never (?:positive|negative|greater|above|exceed|increas|ris|go|decreas)")
AFTERTHOUGHT = either(
    r"usually|typically|in practice|for (?:our|this)|\bonly\b|by (?:no|at most|less)",
    r"\b(?:means|would|indicates?|signals?)\b|\b(?:is|are) (?:an?|due|just|rounding|not)\b",
)
RETRACTION = either(r"wrong|false|mistake|possible|not (?:always|true|necessarily|guaranteed)|either sign|\"")
CLAUSE_BREAK = re.compile(r"[;:()]|,? (?:and|but|so|because|since|while|although|whereas|i\.e\.) |, ")
COST = either(r"cost|negat|minus|mdl|\bnll|-log|score")
HISTORY = either(r"likelihood|hist|list|\blls?\b|trace|values|entr(?:y|ies)|sequence")
WITHIN_ORDER = either(
    r"(?:within|at|for) (?:each|one|an?|a fixed|fixed|a single|any) (?:order|M\b)|order is fixed"
)
MOVES = either(
    r"(?P<up>increas(?:es?|ing)\b|\brises?\b|go(?:es)? up|ascending)",
    r"decreas(?:es?|ing)\b|\bfalls?\b|\bdrops?\b|go(?:es)? down|descending|gets? smaller",
)
NEGATION = either(r"\b(?:never|not|no|none|nothing|cannot|without)\b|n't|\bnon[- ]?$")
UNCOMMITTED = either(
    r"\b(?:may|might|could|if|unless|any|a|an|largest|tiny|small|rounding|need|necessarily|guaranteed|except)\b",
    r"can (?!never|only|not)|not strictly|\bthe $",
)
VACUOUS = either(
    r"\W*(?:(?:the |it |its )?(?:output|result|function|code|answer|values?|it)s? )?"
    r"(?:is |are |should |must |will )?(?:be |always )*"
    r"(?:correct|right|valid|works?|fine|no invariants|nothing|none|see (?:the )?code)(?: \w+){0,2}\W*"
)
SOUNDS_LIKE_ONE = either(r"\b(?:always|never|must|guarantee|check|condition|propert|invariant|ensure)")
EXAMPLES = {
    "e_step": "what each row of P sums to",
    "m_step": "what the weights sum to, or what kind of matrix each covariance is",
    "log_likelihood": "whether it stays finite, or what it reduces to for one component",
    "run_em": "which way the history can move",
    "mdl": "how it compares with the cost",
    "merge_closest": "what the weights sum to, or what happens to the other components",
    "estimate_order": "which orders appear, or how the MDL moves within one order",
}


def invariant_gaps(spec: Specification, changed_arguments: Collection[str]) -> list[Gap]:
    gaps = []
    for passage in spec.written("invariants", "prose", "outputs", "interface"):
        for sentence in sentences(passage.text):
            if correction := _refutation(spec.function, sentence):
                gaps.append(
                    Gap(line=passage.line, text=f'"{sentence[:120].rstrip(".")}" is false. {correction}')
                )
            if changed_arguments and claims.INPUTS_UNTOUCHED.search(sentence):
                names = " and ".join(sorted(changed_arguments))
                text = f"This says that the inputs are left alone, but your code changes {names}."
                gaps.append(Gap(line=passage.line, text=text))
    if gaps:
        return gaps
    line = next((passage.line for passage in spec.written("invariants")), spec.line_of("invariants"))
    advice = f"State an invariant of the output, such as {EXAMPLES[spec.function]}."
    if labelled := [p.text for p in spec.written("invariants") if not VACUOUS.fullmatch(p.text)]:
        if any(_is_invariant(spec.function, text) for text in labelled):
            return []
        return [
            Gap(
                line=line,
                text="Make sure that this invariant is true and says something.",
                is_certain=False,
            )
        ]
    if any(passage.role == "invariants" for passage in spec.passages):
        return [Gap(line=line, text=advice)]
    if any(_is_unlabelled_invariant(spec.function, sentence) for sentence in _after_the_summary(spec)):
        return []
    return [Gap(line=line, text=advice, is_certain=not _may_hide_one(spec))]


def _is_invariant(function: str, text: str) -> bool:
    has_the_form = claims.QUANTITY.search(text) and claims.RELATION.search(text)
    return bool(
        claims.TRUE[function].search(text) or (has_the_form and not claims.DOUBTFUL[function].search(text))
    )


def _is_unlabelled_invariant(function: str, sentence: str) -> bool:
    is_universal = re.search(r"(?i)\b(always|never|must)\b", sentence) and not GIVES.search(sentence)
    return bool(
        claims.TRUE[function].search(sentence) or (is_universal and _is_invariant(function, sentence))
    )


def _after_the_summary(spec: Specification) -> list[str]:
    """An unlabelled opening above labelled parts says what the function does, and how, not what holds."""
    passages = spec.written("prose", "outputs", "interface")
    # Past the last shape the arguments are done with, whatever label is still in force.
    last_shape = max((p.line for p in spec.written() if shapes_in(p.text)), default=0)
    passages += [p for p in spec.written("inputs") if p.line > last_shape and not spec.written("outputs")]
    has_summary = passages and passages[0].role == "prose" and spec.written("inputs", "outputs", "interface")
    return [
        sentence
        for index, passage in enumerate(passages)
        for sentence in sentences(passage.text)
        if index or not has_summary or SOUNDS_LIKE_ONE.search(sentence)
    ]


def _may_hide_one(spec: Specification) -> bool:
    texts = [passage.text for passage in spec.written("purpose", "prose", "outputs", "interface")]
    if any(claims.TRUE[spec.function].search(text) or SOUNDS_LIKE_ONE.search(text) for text in texts):
        return True
    # A closing sentence that does not describe the result may be an invariant in other words.
    written = spec.written("purpose", "prose", "inputs", "outputs", "interface")
    if len(written) < 1 or written[-1].role not in ("prose", "outputs", "interface"):
        return False
    last, parts = written[-1], sentences(written[-1].text)
    is_sole_statement = len(parts) == 1 and (len(written) == 1 or written[-2].role != last.role)
    describes_result = shapes_in(parts[-1]) or re.search(
        f"{SCALAR}|list of|dict(ionary)? (of|from|with|keyed)", parts[-1]
    )
    return not (describes_result or (is_sole_statement and (last.role == "outputs" or len(written) == 1)))


def _refutation(function: str, sentence: str) -> str | None:
    for functions, pattern, correction in claims.FALSE:
        for match in pattern.finditer(sentence) if function in functions else ():
            before = CLAUSE_BREAK.split(sentence[: match.start()])[-1]
            after = CLAUSE_BREAK.split(sentence[match.end() :])[0]
            # A negation that is part of the claim, as in "never positive", does not excuse it.
            if (
                not HEDGE.search(f"{before} {OWN_NEGATION.sub('', match[0])}")
                and not AFTERTHOUGHT.search(after)
                and not RETRACTION.search(sentence)
            ):
                return correction
    for clause in CLAUSE_BREAK.split(sentence) if function in ("run_em", "estimate_order") else ():
        direction, is_cost = _direction(clause), COST.search(clause)
        if function == "estimate_order":
            if direction == 1 and is_cost and WITHIN_ORDER.search(sentence) and "merg" not in clause:
                return "Within one order the MDL never increases."
        elif direction == 1 and is_cost and not re.search(r"(?<!negative log.)likelihood", clause):
            return "The cost never increases. It is the log likelihood that never decreases."
        elif direction == -1 and not is_cost and HISTORY.search(clause):
            return "The log likelihood never decreases. It is the cost that never increases."
    return None


def _direction(clause: str) -> int:
    """1 if the clause says that something only goes up, -1 if only down, and 0 if it says neither plainly."""
    moves = list(MOVES.finditer(clause))
    if len(moves) != 1:
        return 0
    before, after = clause[: moves[0].start()], clause[moves[0].end() :]
    negations = len(NEGATION.findall(before))
    if UNCOMMITTED.search(before) or (AFTERTHOUGHT.search(after) and not negations):
        return 0
    return 1 if bool(moves[0]["up"]) == (negations % 2 == 0) else -1
