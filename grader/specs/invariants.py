"""Part 3 of a specification: something true, and nothing false, that the output always satisfies."""

import re
from collections.abc import Collection

from grader.specs.interface import GIVES, SCALAR, sentences
from grader.specs.models import Gap, Specification
from grader.specs.shapes import shapes_in

ONE = r"(?:1(?:\.0)?|one|unity)\b(?![.e]\d|e-)"
SUM = r"(?:sum|add|total)(?:s|ming|ing|ling|med)?\b"
TO = r"(?: up)?(?: (?:to|is|equals?|of))?(?: exactly)?"
ADDS_TO_ONE = rf"(?:sum|add|total)[^.;]{{0,70}}?\b(?:{ONE}|ones)|simplex|stochastic|probability (?:vector|distribution|mass)|\bpmf\b|(?:is|are|stays?|remains?) normali[sz]ed"
COVARIANCE = (
    r"symmetri|(?:positive|pos\.?)[ -](?:semi-?)?def|\b(?:SPD|PD|PSD)\b|eigenvalue|≻|invertible|non-?singular"
)
FINITE = r"finite|\bnans?\b|infty|infinit"
NON_NEGATIVE = r"non-?negative|>=? ?0|(?:between|from) (?:0|zero) (?:and|to)|\[0, ?1\]|0 <=?|(?:not?|never|none)\b[^.;]{0,25}negative"
MONOTONE = r"non-?(?:de|in)creasing|monoton|ascending|(?:never|not|n't|no)\b[^.;]{0,50}(?:decreas|increas|down|up\b|drop|fall|lower|less|smaller|worse|ris|below|diminish|augment|declin|dip|shrink|grow|larger|higher|climb)|at least as|only (?:go|increase|rise|improve|fall|decrease)|[\]}k] ?[<>]=|diff\(|differences|[<>]=[^.;]*[<>]=|stays? (?:level|flat|the same)|(?:up|increas\w+|down|decreas\w+|ris\w+) or (?:stay|remain|is flat)"
SYMMETRY = r"permut|relabel|reorder|shuffl|independent of|depends? (?:only|on)|invariant|order of|numbered"
UNTOUCHED = r"(?:inputs?|arguments?|arrays)[^.;]{0,25}(?:not|never)[\w ]{0,12}(?:modif|mutat|chang|alter|touch|overwrit)|(?:not|never|n't) (?:modif|mutat|chang|alter|overwrit)\w* (?:its|the|any)[\w ]{0,10} (?:input|argument)|(?:inputs?|arguments?) (?:are|is|stay|remain)s? (?:left )?(?:unchanged|unmodified|untouched)"
TRUE = {
    "e_step": [ADDS_TO_ONE, NON_NEGATIVE, FINITE],
    "m_step": [ADDS_TO_ONE, COVARIANCE, NON_NEGATIVE, r"convex hull|(?:one-hot|hard|0/1)[^.]*(?:sample|class|labell?ed)"],
    "log_likelihood": [FINITE, SYMMETRY, r"M ?= ?1|(?:one|single) (?:component|gaussian|cluster)|additive|doubl(?:es|ing)"],
    "run_em": [MONOTONE, ADDS_TO_ONE, COVARIANCE, r"last (?:entry|element|value)[^.;]*(?:equal|is the|match)"],
    "mdl": [FINITE, SYMMETRY, r"bounded below|(?:non-?negative|positive) (?:amount|penalty|term|constant|number|margin)|never (?:inferior|under)|(?:differ|gap|excess|minus|plus|subtract)[^.;]*(?:only|determined|fixed|same|positive|nonneg)", r"(?:greater|larger|bigger|more|higher) than|exceed|above|at least|(?:never|not) (?:be )?(?:less|smaller|below|lower)|>=? ?-|penalty[^.;]*(?:positive|constant|grow|increas|same|fixed)|grows with|increas\w+ (?:with|in) M|constant|(?:plus|\+|minus)[^.;]*(?:equals|=)"],
    "merge_closest": [ADDS_TO_ONE, COVARIANCE, r"unchanged|untouched|unaltered|preserv|conserv|as they were|keeps? (?:its|their)|carr\w+ over|exactly one[\w ]* (?:fewer|less)|(?:drops|decreases|falls) by (?:exactly )?one"],
    "estimate_order": [MONOTONE, ADDS_TO_ONE, FINITE, r"recomput|reproduc|consistent|\] ?= ?mdl|\bcovers?\b|(?:each|every|all) (?:the )?orders?[^.;]{0,30}(?:present|once|appear|visited|included)|max_order entries", r"exactly|precisely|every order (?:appears|is|from|has)|no order|one (?:\w+ ){1,2}(?:per|for each|for every) (?:order|M)\b(?! ?\()|equals|==|agrees|matches|has M components|keys are"],
}  # fmt: skip
ALWAYS = r"(?:always|must be|is|are|stays?|remains?|will be)(?: always| strictly| a)*"
GOES_DOWN = r"non-?increasing|(?<!non-)(?<!non)\bdecreas(?:es|ing)|(?:never|not) (?:increases?|rises?|go(?:es)? up)|(?:goes|go) down|descending|\bfalls\b|\bdrops\b"
MIXTURES = ("m_step", "run_em", "merge_closest", "estimate_order")
FALSE = [
    (["e_step"], rf"(?<!across )(?<!over )(?<!along )(?<!the )(?<!M )\bcolumns?(?: of [\w ]{{1,14}}?)? (?:\w+ ){{0,2}}{SUM}{TO} {ONE}|(?:^|and |, )the columns(?: of \w+)? {SUM}{TO} {ONE}|column-stochastic|(?:sum|summation|total) of (?:each|every|any) column[\w ]{{0,22}} {ONE}|column sums? (?:is|are|equals?|=) (?:all )?{ONE}|(?:each|every) column(?: of \w+)? is a probability|sum_\{{?n\b[^=;]{{0,30}}(?:=1\}}\^\{{?N\}}? ?P[^=]*)?= ?{ONE}(?!\}})|axis ?= ?0\)[^.;]{{0,15}}(?:{ONE}|ones)|{SUM}{TO} {ONE} (?:over|across) (?:the |all )?(?:N )?(?:samples|points|n\b)|(?:over|across) (?:the |all )?(?:N )?(?:samples|points)[^.;,]{{0,20}}(?:to|is|gives) {ONE}", "It is each row of P that sums to one, not each column."),
    (["e_step"], rf"rows?(?: of \w+)? {SUM}{TO} (?:N|M|0|zero)\b(?!\.\d)|(?:entries|entry|\]) (?:of P )?(?:is|are) (?:either |exactly |always )+(?:0 or 1|zero or one)", "Each row of P holds probabilities that sum to one."),
    (MIXTURES, rf"(?:weights|priors|proportions)(?: \w+){{0,2}} {SUM}{TO} \(?(?:N|M|p|0|zero|less than|more than|1 ?-)\b(?!\.\d)|sum(?:\(weights\)|_m pi_m| of the (?:\w+ )?(?:weights|priors))(?: is)? ?(?:<(?!=)|less than|=+ ?[NM0]\b)|weights\.sum\(\) ?(?:<(?!=)|=+ ?[NM0]\b)", "The weights sum to one."),
    (MIXTURES, rf"(?:covariances?|matri(?:x|ces))(?: matri\w+)? {ALWAYS} (?:diagonal|negative|singular|anti-?symmetric|orthogonal)", "A covariance is symmetric and positive definite, and in general has off-diagonal entries."),
    (["m_step"], rf"(?:weights|priors) {ALWAYS} (?:all )?(?:equal(?! to)|uniform)|means {SUM}{TO} (?:0|zero|{ONE})", "The weights and means are whatever the expected statistics make them."),
    (["log_likelihood"], rf"(?:{ALWAYS}|^) ?(?:finite,? (?:and )?)?(?:non-?)?(?:positive|negative)\b(?![ -](?:def|inf|log|or|of))|never (?:positive|negative|(?:greater than|above|exceeds) (?:0|zero))|(?:between|in) \[?(?:0|zero)(?: and|,) ?{ONE}|(?:value|result|ll|likelihood|always|is) ?(?:<=?|>=?|at most|less than) ?(?:0|zero)\b", "A density can exceed 1, so a log likelihood can have either sign and any size."),
    (["run_em"], r"(?:converges? to|reach(?:es)?|finds?|is|are) (?:at )?the global (?:max|opt)", "EM reaches a local maximum, which depends on the start."),
    (["mdl"], r"(?:(?:less|smaller|lower) than|below|at most|never exceeds)(?: or equal to)? (?:the )?(?:cost|negat\w+ log|minus|nll|-)|(?:mdl|score|value|result) ?<=? ?-|penalty (?:is (?:always )?negative|(?:decreases|shrinks))", "The penalty is positive, so the MDL exceeds the cost."),
    (["mdl", "estimate_order"], r"(?:^|(?:mdl|score|value|result)s?(?:\(M\))?(?: values?)? )(?:is |are )?(?:always |strictly |monotonically )*(?:decreas\w+|falls|drops|goes down|non-?increasing)(?: monotonically)? (?:with|as|in|when) (?:the )?(?:M\b|order|number|more)", "The MDL falls and then rises with M. That is why it can choose an order."),
    (["merge_closest"], r"(?:number of \w+|order|M) (?:is|stays|remains) (?:unchanged|the same)|(?:exactly|has|have|returns) M ?\+ ?1 (?:comp|clus)|(?:one more|two fewer) (?:component|cluster)|likelihood (?:always increases|never decreases|is (?:unchanged|preserved))|(?:merged|new) weight is the (?:average|mean|product)", "A merge removes one component, adds the two weights, and usually loses likelihood."),
    (["estimate_order"], r"always (?:(?:returns|finds|selects|picks|equals|is|be|attained|reached|at) )*(?:the true|max_order(?! (?:entr|key|item|elem|rec|val|long))(?<=at max_order)|M(?:_hat)? ?= ?3|3\b|three)|(?:order|M|M_hat)\b[^.;]{0,30}(?:(?:largest|highest|maximum) mdl|maximi[sz]es (?:the )?mdl)", "The chosen order has the least MDL, and depends on the data."),
    (["estimate_order"], rf"(?:{GOES_DOWN})[^.;]{{0,25}}(?:(?:whole|entire) (?:run|search|trace)|(?:including|even|across) (?:at |across )?(?:the )?merges)", "The MDL can jump up at a merge. It is non-increasing only within one order."),
]  # fmt: skip
HEDGE = re.compile(
    r"(?i)\b(?:not|never|no|nor|none|nothing|neither|cannot|may|might|can|could|usually|typically|often|generally|in general|unlike|if|unless"
    r"|would|in practice|for (?:our|this|the lab|these)|rather than|instead of|wrong|bug|any|largest)\b|n't"
)
AFTERTHOUGHT = re.compile(
    r"(?i)usually|typically|in practice|for (our|this)|\bonly\b|by (no|at most|less)|\b(is|are|means|would|indicates?|signals?)\b"
)
CLAUSE_BREAK = re.compile(r"[;:()]|,? (?:and|but|so|because|since|while|although|whereas|i\.e\.) |, ")
HISTORY = re.compile(r"(?i)likelihood|hist|list|\blls?\b|trace|values|entr(y|ies)|sequence")
MOVES = re.compile(
    r"(?i)(?P<up>increas(?:es?|ing)\b|\brises?\b|go(?:es)? up|ascending)|decreas(?:es?|ing)\b|\bfalls?\b|\bdrops?\b|go(?:es)? down|descending"
)
NEGATION = re.compile(r"(?i)\b(?:never|not|no|none|nothing|cannot|without)\b|n't|\bnon[- ]?$")
UNCOMMITTED = re.compile(
    r"(?i)\b(?:may|might|could|if|unless|any|a|an|largest|tiny|small|rounding|need|necessarily|guaranteed|except)\b|can (?!never|only|not)|not strictly|\bthe $"
)
VACUOUS = re.compile(
    r"(?i)\W*(?:(?:the |it |its )?(?:output|result|function|code|answer|values?|it)s? )?(?:is |are |should |must |will )?(?:be |always )*(?:correct|right|valid|works?|fine|no invariants|nothing|none|see (?:the )?code)(?: \w+){0,2}\W*"
)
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
    claims = [
        (p, s) for p in spec.written("invariants", "prose", "outputs", "interface") for s in sentences(p.text)
    ]
    gaps = []
    for passage, sentence in claims:
        if correction := _refutation(spec.function, sentence):
            gaps.append(Gap(line=passage.line, text=f'"{sentence[:120].rstrip(".")}" is false. {correction}'))
        if changed_arguments and re.search(UNTOUCHED, sentence, re.IGNORECASE):
            names = " and ".join(sorted(changed_arguments))
            gaps.append(
                Gap(
                    line=passage.line,
                    text=f"This says that the inputs are left alone, but your code changes {names}.",
                )
            )
    if gaps:
        return gaps

    def is_known(text: str) -> bool:
        return any(re.search(pattern, text, re.IGNORECASE) for pattern in TRUE[spec.function])

    line = spec.line_of("invariants")
    advice = f"State an invariant of the output, such as {EXAMPLES[spec.function]}."
    if labelled := [p for p in spec.written("invariants") if not VACUOUS.fullmatch(p.text)]:
        if any(is_known(passage.text) for passage in labelled):
            return []
        return [
            Gap(
                line=line,
                text="The validator does not know whether this invariant is true.",
                is_certain=False,
            )
        ]
    if any(passage.role == "invariants" for passage in spec.passages):
        return [Gap(line=line, text=advice)]
    # With no label for them, invariants count where they follow the description of the result.
    opening = (
        next(iter(spec.written("prose")), None) if spec.written("inputs", "outputs", "interface") else None
    )
    if any(
        is_known(sentence)
        for passage, sentence in claims
        if passage is not opening or re.search(r"(?i)\b(always|never|must)\b", sentence)
    ):
        return []
    elsewhere = [passage.text for passage in spec.written("purpose", "prose", "outputs", "interface")]
    possible = any(
        is_known(text) or re.search(r"(?i)\b(always|never|must|guarantee)", text) for text in elsewhere
    )
    # A closing sentence with no shape and no equation in it may be an invariant in other words.
    last = spec.written()[-1:]
    closing = [(p, sentences(p.text)) for p in last if p.role in ("prose", "outputs") and p is not opening]
    for passage, parts in closing:
        describes_result = (
            shapes_in(parts[-1]) or GIVES.search(parts[-1]) or re.search(SCALAR + "|list|dict", parts[-1])
        )
        possible = possible or not (
            describes_result
            or (passage.role == "outputs" and len(parts) == 1 and not re.search(r"[<>=]", parts[0]))
        )
    return [Gap(line=line, text=advice, is_certain=not possible)]


def _refutation(function: str, sentence: str) -> str | None:
    for functions, pattern, correction in FALSE:
        for match in re.finditer(pattern, sentence, re.IGNORECASE) if function in functions else ():
            before = CLAUSE_BREAK.split(sentence[: match.start()])[-1]
            after = CLAUSE_BREAK.split(sentence[match.end() :])[0]
            # A negation that is part of the claim, as in "never positive", does not excuse it.
            inside = re.sub(
                r"(?i)never (positive|negative|greater|above|exceed|increas|ris|go|decreas)|largest",
                "",
                match[0],
            )
            if not HEDGE.search(f"{before} {inside}") and not AFTERTHOUGHT.search(after):
                return correction
    for clause in CLAUSE_BREAK.split(sentence):
        is_cost = re.search(r"(?i)cost|negat|minus|mdl|\bnll|-log|score", clause)
        if (
            function == "run_em"
            and is_cost
            and "likelihood" not in clause.replace("negative log", "")
            and _direction(clause) == 1
        ):
            return "The cost never increases. It is the log likelihood that never decreases."
        if function == "run_em" and not is_cost and HISTORY.search(clause) and _direction(clause) == -1:
            return "The log likelihood never decreases. It is the cost that never increases."
        within_order = re.search(
            r"(?i)(within|at|for) (each|one|an?|a fixed|fixed|a single|any) (order|M\b)", sentence
        )
        if (
            function == "estimate_order"
            and within_order
            and is_cost
            and "merg" not in clause
            and _direction(clause) == 1
        ):
            return "Within one order the MDL never increases."
    return None


def _direction(clause: str) -> int:
    """1 if the clause says that something only goes up, -1 if only down, and 0 if it says neither plainly."""
    moves = list(MOVES.finditer(clause))
    if len(moves) != 1:
        return 0
    move = moves[0]
    before = clause[: move.start()]
    if (
        UNCOMMITTED.search(before)
        or AFTERTHOUGHT.search(clause[move.end() :])
        and not NEGATION.search(before)
    ):
        return 0
    return (1 if move["up"] else -1) * (-1) ** len(NEGATION.findall(before))
