"""D4: whether each of Step 7's four checks is reported with a number."""

import re

from grader.documents.blocks import Block
from grader.lab.report.finding import Finding, Opinion
from grader.lab.report.text import figures_among, sentences

MENTIONS = {
    "e_step": (
        r"\be[_ -]?step|\brows?\b|row-?sum|(?:sums?|adds?|totals?)(?: up)?(?: to)? (?:1|one|unity)\b"
        r"|\bnan\b|posterior|responsibilit|(?:far|stray|distant|remote)[ -](?:\w+ )?point|outlier"
    ),
    "m_step": (
        r"\bm[_ -]?step|one-hot|indicator|(?:true|hard|known|real) (?:label|assign)"
        r"|class (?:mean|frac|stat)"
    ),
    "log_likelihood": (
        r"log_likelihood|\bm ?= ?1\b|logpdf|log[ -]?densit|gaussian|scipy"
        r"|(?:single|one)[ -](?:\w+ ){0,2}(?:component|blob|cluster|class)\b"
    ),
    "run_em": r"run[_ ]em|decreas|monoton|\bdrop|drift|went down|(?:from|at) the tru",
}
A_RESULT = r"\d?\.\d|\de-?\d|10 ?\^?-\d|\bzero\b|(?:is|was|of|by|=|:|\|) -?0\b|\bexactly\b"
REACH = 3  # sentences, from a check's mention to its result


def check_four_results(blocks: list[Block]) -> Finding:
    texts = sentences(blocks)
    absent = [function for function, mention in MENTIONS.items() if not _has_result(mention, texts)]
    if not absent:
        return Finding(Opinion.PROVEN, "Each of the four checks is reported with a number.")
    if figures_among(blocks):
        return Finding(Opinion.NONE, "The results seem to be in a picture, so a person reads them.")
    message = f"No result was found for the check of {' or '.join(absent)}."
    return Finding(Opinion.MISSING, message, share=1 - len(absent) / len(MENTIONS))


def _has_result(mention: str, texts: list[str]) -> bool:
    places = [n for n, sentence in enumerate(texts) if re.search(mention, sentence)]
    return any(re.search(A_RESULT, " ".join(texts[n : n + REACH])) for n in places)
