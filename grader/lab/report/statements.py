"""What a report states in words: D4's results, D5's verdict on the curve, D7's fraction and D12's order."""

import re
from itertools import permutations

import numpy as np

from grader.documents.blocks import Block
from grader.lab.experiments import Experiments, Run
from grader.lab.handout import ITERATIONS, MAX_ORDER
from grader.lab.phrases import in_words
from grader.lab.report.costs import SLACK, costs_in
from grader.lab.report.deliverables import CODE, plain
from grader.lab.report.numbers import Printed, numbers_in, unexplained
from grader.lab.report.outcome import Opinion, Outcome
from grader.lab.report.patterns import ANY_ORDER, M_HAT, any_of
from grader.result import Measurement

SENTENCE_END = re.compile(r"(?<=[.?!])(?<!fig\.)(?<!eq\.)(?<!vs\.) (?=\D)")
FOUR_CHECKS = {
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
A_RESULT = re.compile(r"\d?\.\d|\de-?\d|10 ?\^?-\d|\bzero\b|(?:is|was|of|by|=|:|\|) -?0\b|\bexactly\b")
FALLING = (
    r"(?:decreas|fall|drop|declin|improv|go(?:ing|es) (?:down|up)|slop|mov|creep|ris|increas"
    r"|descend|chang|climb|head|shrink|inch|edg)"
)
NEGATION = r"(?:\bnot|n't|no longer|\bnever)"
HAS_STOPPED = re.compile(
    rf"{NEGATION} (?:still |really )?{FALLING}|(?:stop|ceas)\w* (?:to )?{FALLING}"
    r"|\b(?:has|had|have|is|it's|was) (?:\w+ly |already |now |long )?"
    r"(?:converged|finished|settled|plateaued|level+ed (?:off|out)|flattened|flat\b|constant)|\bem converged"
)
STILL_FALLS = re.compile(
    rf"(?:still|continues?(?: to)?|keeps?(?: on)?) (?:[\w-]+ ){{0,3}}{FALLING}"
    rf"|{NEGATION} (?:\w+ ){{0,2}}(?:converged|finished|done|settled|level+ed|flat|stopped"
    r"|plateaued|bottomed)"
    r"|yet to (?:converge|settle|level)|unconverged|^yes\b"
)
VISIBLE_DROP = 1e-3
ABOUT_ERRORS = re.compile(r"disagree|mis-?label|miscla|misass|wrong|error|differ|mismatch|incorrect|fraction")
ORDERS_IN_WORDS = {in_words(M): M for M in range(1, MAX_ORDER + 1)}
ORDER = rf"((?:{ANY_ORDER}|{any_of(ORDERS_IN_WORDS)}\b)(?!\.?\d))"
CLAIMS_ORDER = [
    re.compile(
        rf"{M_HAT}\W{{0,3}}(?:= ?arg ?min[^=]{{0,30}})?(?:=|:|is|of|equals|was|comes out as) ?{ORDER}"
    ),
    re.compile(
        r"(?:minim|lowest|smallest|least|bottom|best|select|pick|cho[os]|estimated|winner)"
        rf"(?:(?!true|real|next|second|runner)[^;,(]){{0,70}}?(?:\bm ?= ?|\border (?:is |of )?"
        rf"|\b(?:at|for|is|picks|selects) ){ORDER}"
    ),
]


def sentences(blocks: list[Block]) -> list[str]:
    texts = [plain(block.text) for block in blocks if block.kind != "figure"]
    return [sentence for text in texts if not CODE.search(text) for sentence in SENTENCE_END.split(text)]


def check_four_results(blocks: list[Block]) -> Outcome:
    """A check is reported if a result follows its mention, before the text is far into another's."""
    parts = sentences(blocks)
    absent = []
    for name, mention in FOUR_CHECKS.items():
        places = [n for n, sentence in enumerate(parts) if re.search(mention, sentence)]
        if not any(A_RESULT.search(" ".join(parts[n : n + 3])) for n in places):
            absent.append(name)
    if not absent:
        return Outcome(Opinion.PROVEN, "Each of the four checks is reported with a number.")
    if any(block.kind == "figure" for block in blocks):
        return Outcome(Opinion.NONE, "The results seem to be in a picture, so a person reads them.")
    message = f"No result was found for the check of {' or '.join(absent)}."
    return Outcome(Opinion.MISSING, message, 1 - len(absent) / len(FOUR_CHECKS))


def check_still_falling(blocks: list[Block], run: Run) -> Outcome:
    # A question, or the handout's prompt copied out, states nothing.
    stated = [s for s in sentences(blocks) if not s.endswith("?") and "whether" not in s]
    says_falling = [s for s in stated if STILL_FALLS.search(re.sub(rf"{NEGATION} still", "", s))]
    says_stopped = [
        s for s in stated if s not in says_falling and (HAS_STOPPED.search(s) or re.match(r"no[,.]", s))
    ]
    drop = run.costs[-2] - run.costs[-1]
    fact = f"With your code the cost falls by {drop:.3g} in the last iteration."
    rows = [Measurement("fall in the last iteration", "", f"{drop:.3g}", "", True)]
    if says_falling and drop > 0:
        return Outcome(Opinion.PROVEN, f"The report says that the cost is still falling. {fact}")
    if says_stopped and not says_falling and drop > VISIBLE_DROP:
        return Outcome(Opinion.DIFFERS, f"The report says “{says_stopped[0][:200]}” {fact}", 0, rows)
    return Outcome(
        Opinion.NONE, f"A person reads whether the cost is said to be falling. {fact}", measurements=rows
    )


def check_fraction(blocks: list[Block], hard_labels: list[int], labels: list[int]) -> Outcome:
    hard, true = np.array(hard_labels), np.array(labels)
    count, total = int((hard != true).sum()), len(true)
    fact = f"{count / total:.3f} ({count} of {total})"
    claims = [(n, unit) for n in numbers_in(blocks) if (unit := _unit_of_fraction(n, total))]
    agreeing = [
        n for n, unit in claims if any(n.fits(k / total * unit, 1e-9) for k in (count, total - count))
    ]
    # Where most labels are wrong, the share that is right is an easy slip for the share that is not.
    exact = [
        n for n, unit in claims if n.fits(count / total * unit, 1e-9) or _is_accuracy(n) and n in agreeing
    ]
    stated = [n for n, _ in claims if n not in agreeing or not exact]
    stated = [n for n in stated if ABOUT_ERRORS.search(_sentence_of(n))]
    rows = [Measurement("fraction that disagrees", stated[0].text if stated else "", fact, "", not stated)]
    if exact and not any(_sentence_of(n) == _sentence_of(exact[0]) and _is_of_all(n, total) for n in stated):
        return Outcome(Opinion.PROVEN, f"The fraction is the one that your code gives: {fact}.")
    if not stated:
        if any(block.kind == "figure" for block in blocks):
            message = (
                f"No fraction was found in the text, so a person looks in the figure. Your code gives {fact}."
            )
            return Outcome(Opinion.NONE, message, measurements=rows)
        return Outcome(Opinion.MISSING, f"No fraction was found. Your code gives {fact}.", 0, rows)
    message = f"The report has {stated[0].text} for the labels that disagree, and your code gives {fact}."
    least = min(int((np.array(order)[hard] != true).sum()) for order in permutations(range(true.max() + 1)))
    if any(n in stated and n.fits(least / total * unit, 1e-9) for n, unit in claims):
        message += " It fits pairing by the labels, where the handout pairs by the means."
    return Outcome(Opinion.DIFFERS, message, 0, rows)


def _unit_of_fraction(number: Printed, total: int) -> float | None:
    """What the whole is, if this may be a share of the samples: 1, 100 or their number."""
    after = plain(number.block.text)[number.end :]
    if number.value < 0 or (number.block.kind == "figure" and not ABOUT_ERRORS.search(_sentence_of(number))):
        return None
    if re.match(r" ?(?:%|per ?cent)", after):
        return 100
    if number.decimals == 0 and number.value != total:
        is_count = re.match(
            rf" ?(?:(?:\w+ )?(?:/|(?:out )?of) ?(?:the |all )?{total}|points|samples|errors)", after
        )
        return total if is_count else None
    return 1 if number.value < 1 and number.decimals >= 2 else None


def _is_of_all(number: Printed, total: int) -> bool:
    return bool(re.match(rf" ?%|.{{0,15}}\b{total}\b", plain(number.block.text)[number.end :]))


def _is_accuracy(number: Printed) -> bool:
    return bool(re.search(r"accura|(?<!in)correct|(?<!dis)agree|\bright\b|\bmatch", _sentence_of(number)))


def _sentence_of(number: Printed) -> str:
    text = plain(number.block.text)
    parts = re.compile(r" \| ") if number.block.kind == "figure" else SENTENCE_END
    return parts.split(text[: number.end])[-1] + parts.split(text[number.end :])[0]


def check_best_order(blocks: list[Block], results: Experiments) -> Outcome:
    best = results.best_order
    rows = [Measurement(f"MDL({M})", "", f"{value:.3f}", "", True) for M, value in results.mdl.items()]
    texts = sentences(blocks) + [plain(block.text) for block in blocks if block.kind == "figure"]
    claimed = _claimed_orders(texts)
    fact = f"With your code the MDL is least at M = {best}, where it is {results.mdl[best]:.2f}."
    if claimed and best not in claimed:
        row = Measurement("the order of least MDL", str(claimed[0]), str(best), "", False)
        return Outcome(
            Opinion.DIFFERS, f"The report gives the order as {claimed[0]}. {fact}", 0, [row, *rows]
        )
    printed = [n for n in costs_in(blocks, list(results.mdl.values())) if n.decimals]
    if strays := unexplained(printed, _final_values(results), SLACK):
        nearest = min(results.mdl, key=lambda M: abs(results.mdl[M] - abs(strays[0].value)))
        row = Measurement(
            f"nearest, MDL({nearest})", strays[0].text, f"{results.mdl[nearest]:.3f}", "", False
        )
        message = f"The report has {strays[0].text}, which is no order's MDL with your code. {fact}"
        return Outcome(Opinion.DIFFERS, message, 0.5, [row, *rows])
    if claimed[:1] == [best]:
        return Outcome(Opinion.PROVEN, f"The report gives the order as {best}. {fact}")
    return Outcome(Opinion.NONE, f"A person reads which order the report gives. {fact}", measurements=rows)


def _final_values(results: Experiments) -> list[float]:
    """What a report on the search may quote: each fit's MDL and cost, and the MDL just after each merge."""
    ends = [value for x, value in results.trace if x % ITERATIONS == 0 or x == 1]
    costs = [results.mdl[M] - penalty for M, penalty in results.penalties.items()]
    return [*results.mdl.values(), *ends, *costs, *(run.costs[-1] for run in results.runs)]


def _claimed_orders(texts: list[str]) -> list[int]:
    for pattern in CLAIMS_ORDER:
        words = [match[1] for text in texts for match in pattern.finditer(text)]
        if words:
            return [int(word) if word.isdigit() else ORDERS_IN_WORDS[word] for word in words]
    return []
