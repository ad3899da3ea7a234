"""What is known to be true, and false, of each function's output, in the words that students use."""

import re
from typing import NamedTuple


def either(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


ONE = r"(?:1(?:\.0)?|one|unity|100%)(?!\w|[.e]\d|e-)"
SUMS_TO = r"(?:sum|add|total)(?:s|ming|ing|ling|med)?(?: up)?(?: (?:to|is|equals?|of))?(?: exactly)?"
ALWAYS = r"(?:always|must be|is|are|stays?|remains?|will be)(?: always| strictly| a)*"
GOES_DOWN = r"non-?increasing|(?<!non-)(?<!non)\bdecreas(?:es|ing)|never (?:increases|rises|goes up)"

NORMALIZED = (
    rf"(?:sum|add|total)[^.;]{{0,70}}?\b(?:{ONE}|ones)",
    r"unit (?:row )?sum|simplex|stochastic|probability (?:vector|distribution|mass)|\bpmf\b"
    r"|(?:is|are|stays?) normali[sz]ed",
)
COVARIANCE = (r"symmetri|(?:positive|pos\.?)[ -](?:semi-?)?def|\b(?:SPD|PD|PSD)\b|eigenvalue|≻|invertible",)
FINITE = (r"finite|\bnans?\b|infty|infinit|\binf\b",)
NON_NEGATIVE = (
    r"non-?negative|>=? ?0|(?:between|from) (?:0|zero) (?:and|to)|\[0, ?1\]|0 <=?",
    r"(?:not?|never|none|n't)\b[^.;]{0,25}negative",
)
MONOTONE = (
    r"non-?(?:de|in)creasing|monoton|ascending|at least as|differences[^.;]*non-?negative|diff\("
    r"|stays? (?:level|flat|the same)",
    r"(?:never|not|n't|no)\b[^.;]{0,50}(?:decreas|increas|down|up\b|drop|fall|lower|less|smaller|worse|ris)",
    r"(?:never|not|n't)\b[^.;]{0,20}(?:below|diminish|augment|declin|dip|shrink|grow|larger|higher|climb)",
    r"only (?:go|increase|rise|improve|fall|decrease)|[\]}k] ?[<>]=|[<>]=[^.;]*[<>]=",
)
SYMMETRIC = (r"permut|relabel|reorder|shuffl|independent of|depends? (?:only|on)|invariant|order of",)
ABOVE_COST = (
    r"(?:greater|larger|bigger|more|higher) than|exceed|above|at least|bounded below|>=? ?-",
    r"(?:never|not|n't|no) (?:be )?(?:less|smaller|below|lower|inferior|under)|grows (?:\w+ )?with|constant",
    r"(?:penalty|fine|charge)[^.;]*(?:positive|never negative|grow|increas|same|fixed)"
    r"|(?:non-?negative|positive) (?:amount|penalty|term|number)",
    r"(?:differ|gap|excess|minus|plus|\+|subtract|adding)[^.;]*(?:only|fixed|same|positive|equals|always)",
)
# Enough to recognise an invariant that stands under no label.
TRUE = {
    "e_step": either(*NORMALIZED, *NON_NEGATIVE, *FINITE),
    "m_step": either(*NORMALIZED, *COVARIANCE, *NON_NEGATIVE, r"convex hull"),
    "log_likelihood": either(
        *FINITE, *SYMMETRIC, r"M ?= ?1|(?:one|single) (?:component|gaussian|cluster)|additive|doubl(?:es|ing)"
    ),
    "run_em": either(
        *MONOTONE, *NORMALIZED, *COVARIANCE, r"last (?:entry|element|value)[^.;]*(?:equal|match)"
    ),
    "mdl": either(*FINITE, *SYMMETRIC, *ABOVE_COST),
    "merge_closest": either(
        *NORMALIZED,
        *COVARIANCE,
        r"unchanged|untouched|unaltered|preserv|conserv|as they were|keeps? (?:its|their)|carr\w+ over",
        r"exactly one[\w ]* (?:fewer|less)|(?:drops|decreases|falls) by (?:exactly )?one",
    ),
    "estimate_order": either(
        *MONOTONE,
        *NORMALIZED,
        *FINITE,
        r"exactly|precisely|no order|equals|==|agrees|matches|has M components|\bkeys\b|\bcovers?\b",
        r"one (?:\w+ ){1,2}(?:per|for each|for every) (?:order|M)\b(?! ?\()|max_order entries",
        r"recomput|reproduc|consistent|(?:each|every|all) (?:the )?orders?[^.;]{0,30}(?:present|once|appear)",
    ),
}
# Under a label, any claim that relates the lab's quantities counts, unless it is in doubtful country.
QUANTITY = either(
    r"row|entr|weight|prior|mean|cov|likel|\bll|value|result|cost|mdl|score|penalt|order|compon|cluster|list",
    r"hist|trace|model|\b[PMK]\b",
)
RELATION = either(
    r"always|never|\bnot?\b|must|same|equal|[<>=]|than|only|\ball\b|every|each|exactly|irrelevant|indifferent",
    r"\bis the\b|n't|function of|determined|at (?:least|most)",
)
DOUBTFUL = {
    "e_step": either(r"column|integer|binary|symmetric|diagonal"),
    "m_step": either(r"sum|total|equal|diagonal|identity|zero"),
    "log_likelihood": either(r"negative|positive|\b0\b|zero|increas|decreas"),
    "run_em": either(r"strictly|global|converge|constant|(?:lower|smaller|less) than"),
    "mdl": either(r"(?:decreas|lower|smaller|falls|drops)[^.;]*(?:\bM\b|more|order)|(?:is|always) negative"),
    "merge_closest": either(r"average|likelihood|mdl|smaller|larger|less than|shrink"),
    "estimate_order": either(r"\b3\b|three|true|largest|highest|monoton|decreas|increas|max_order\W*$"),
}


class FalseClaim(NamedTuple):
    functions: tuple[str, ...]
    pattern: re.Pattern[str]
    correction: str


MIXTURES = ("m_step", "run_em", "merge_closest", "estimate_order")
FALSE = [
    FalseClaim(
        ("e_step",),
        either(
            r"(?<!across )(?<!over )(?<!along )(?<!the )(?<!M )"
            rf"\bcolumns?(?: of [\w ]{{1,14}}?)? (?:\w+ ){{0,2}}{SUMS_TO} {ONE}",
            rf"(?:^|and |, )the columns(?: of \w+)? (?:\w+ )?{SUMS_TO} {ONE}",
            rf"column-stochastic|column sums? (?:is|are|equals?|=) (?:all )?{ONE}",
            rf"(?:sum|summation|total) of (?:each|every|any) column[\w ]{{0,22}} {ONE}",
            r"(?:each|every) column(?: of \w+)? is a (?:valid )?probability",
            rf"sum_\{{?n\b(?:=1\}})?[^=;]{{0,30}}= ?{ONE}"
            rf"(?!\}})|axis ?= ?0\)[^.;]{{0,15}}(?:{ONE}|ones)|{SUMS_TO} {ONE} along axis ?=? ?0",
            rf"{SUMS_TO} {ONE} (?:over|across) (?:the |all )?(?:N )?(?:samples|points|n\b)",
            rf"(?:over|across) (?:the |all )?(?:N )?(?:samples|points)[^.;,]{{0,20}}(?:to|is|gives) {ONE}",
            rf"sum over n of P[^.;]{{0,10}} (?:is|equals|=) {ONE}",
        ),
        "It is each row of P that sums to one, not each column.",
    ),
    FalseClaim(
        ("e_step",),
        either(
            rf"rows?(?: of \w+)? {SUMS_TO} (?:N|M|0|zero)\b(?!\.\d)",
            r"(?:entries|entry|\]) (?:of P )?(?:is|are) (?:either |exactly |always )+(?:0 or 1|zero or one)",
        ),
        "Each row of P holds probabilities that sum to one.",
    ),
    FalseClaim(
        MIXTURES,
        either(
            rf"(?:weights|priors|proportions)(?: \w+){{0,2}} {SUMS_TO} "
            r"\(?(?:N|M|p|0|zero|less than|more than|1 ?-)\b(?!\.\d)",
            r"(?:sum\(weights\)|weights\.sum\(\)|sum_m pi_m|sum of the (?:\w+ )?(?:weights|priors))"
            r"(?: is)? ?(?:<(?!=)|less than|=+ ?[NM0]\b)",
        ),
        "The weights sum to one.",
    ),
    FalseClaim(
        MIXTURES,
        either(rf"(?:covariances?|matri(?:x|ces)) {ALWAYS} (?:diagonal|negative|singular|anti|orthogonal)"),
        "A covariance is symmetric and positive definite, and in general has off-diagonal entries.",
    ),
    FalseClaim(
        ("m_step",),
        either(
            rf"(?:weights|priors) {ALWAYS} (?:all )?(?:equal(?! to)|uniform)",
            rf"means {SUMS_TO} (?:0|zero|{ONE})",
        ),
        "The weights and means are whatever the expected statistics make them.",
    ),
    FalseClaim(
        ("log_likelihood",),
        either(
            rf"(?:{ALWAYS}|^) ?(?:finite,? (?:and )?)?(?:non-?)?(?:positive|negative)\b"
            r"(?![ -](?:def|inf|log|or|of|and finite weights))",
            r"never (?:positive|negative|(?:greater than|above|exceeds) (?:0|zero))",
            rf"(?:between|in) \[?(?:0|zero)(?: and|,) ?{ONE}",
            r"(?:value|result|ll|likelihood|always|is) ?(?:<=?|>=?|at most|less than) ?(?:0|zero)\b",
        ),
        "A density can exceed 1, so a log likelihood can have either sign and any size.",
    ),
    FalseClaim(
        ("run_em",),
        either(r"(?:converges? to|reach(?:es)?|finds?|ends|is|are) (?:at )?the global (?:max|opt)"),
        "EM reaches a local maximum, which depends on the start.",
    ),
    FalseClaim(
        ("mdl",),
        either(
            r"(?:(?:less|smaller|lower) than|(?<!bounded )below|at most|never exceeds)(?: or equal to)? "
            r"(?:the )?(?:cost|negat\w+ log|minus|nll|-)",
            r"(?:mdl|score|value|result) ?<=? ?-(?! ?inf)"
            r"|penalty (?:term )?(?:is (?:always )?negative|decreases|shrinks)",
        ),
        "The penalty is positive, so the MDL exceeds the cost.",
    ),
    FalseClaim(
        ("mdl", "estimate_order"),
        either(
            r"(?:^|(?:mdl|score|value|result)s?(?:\(M\))? )(?:is |are )?(?:always |strictly |monotonically )*"
            r"(?:decreas\w+|gets smaller|falls|drops|goes down"
            r"|non-?increasing)(?: monotonically)? (?:with|as|in|when) "
            r"(?:the )?(?:M\b|order|number|more)"
        ),
        "The MDL falls and then rises with M. That is why it can choose an order.",
    ),
    FalseClaim(
        ("merge_closest",),
        either(
            r"(?:number of (?:components|clusters|classes)|\bM) (?:is|stays|remains) (?:unchanged|the same)",
            r"(?:exactly|has|have|returns) M ?\+ ?1 (?:comp|clus)"
            r"|(?:one more|two fewer) (?:component|cluster)",
            r"likelihood (?:always increases|never decreases|is (?:unchanged|preserved))",
            r"(?:weight|prior)\w*[\w ]{0,25} is the (?:average|mean|product) of the (?:two|pair|old)",
        ),
        "A merge removes one component, adds the two weights, and usually loses likelihood.",
    ),
    FalseClaim(
        ("estimate_order",),
        either(
            r"always (?:(?:returns|finds|selects|picks|equals|is|be) )*(?:the true|M(?:_hat)? ?= ?3"
            r"|3\b|three)",
            r"minimum[^.;]*always (?:\w+ )?at max_order",
            r"(?:order|M|M_hat)\b[^.;]{0,30}(?:(?:largest|highest|maximum) mdl|maximi[sz]es (?:the )?mdl)",
        ),
        "The chosen order has the least MDL, and depends on the data.",
    ),
    FalseClaim(
        ("estimate_order",),
        either(
            rf"(?:{GOES_DOWN})[^.;]{{0,25}}"
            r"(?:(?:whole|entire) (?:run|search|trace)|(?:including|even|across) (?:at )?(?:the )?merges)"
        ),
        "The MDL can jump up at a merge. It is non-increasing only within one order.",
    ),
]
INPUTS_UNTOUCHED = either(
    r"(?:inputs?|arguments?|arrays)[^.;]{0,25}(?:not|never)[\w ]{0,12}(?:modif|mutat|chang|alter|touch"
    r"|overwrit)",
    r"(?:not|never|n't) (?:modif|mutat|chang|alter|overwrit)\w* (?:its|the|any)[\w ]{0,10} (?:input"
    r"|argument)",
    r"(?:inputs?|arguments?) (?:are|is|stay|remain)s? (?:left )?(?:unchanged|unmodified|untouched)",
)
