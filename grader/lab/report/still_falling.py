"""D5: what the report says of the cost curve's end, held against the student's own run."""

import re

from grader.documents.blocks import Block
from grader.lab.experiments import Run
from grader.lab.report.finding import Finding, Opinion, code_gives
from grader.lab.report.text import sentences

FALLING = (
    r"(?:decreas|fall|drop|declin|improv|go(?:ing|es) (?:down|up)|slop|mov|creep|ris|increas"
    r"|descend|chang|climb|head|shrink|inch|edg)"
)
NEGATION = r"(?:\bnot|n't|no longer|\bnever)"
HAS_STOPPED = (
    rf"{NEGATION} (?:still |really )?{FALLING}|(?:stop|ceas)\w* (?:to )?{FALLING}"
    r"|\b(?:has|had|have|is|it's|was) (?:\w+ly |already |now |long )?"
    r"(?:converged|finished|settled|plateaued|level+ed (?:off|out)|flattened|flat\b|constant)"
    r"|\bem converged|^no[,.]"
)
STILL_FALLS = (
    rf"(?:still|continues?(?: to)?|keeps?(?: on)?) (?:[\w-]+ ){{0,3}}{FALLING}"
    rf"|{NEGATION} (?:\w+ ){{0,2}}(?:converged|finished|done|settled|level+ed|flat|stopped"
    r"|plateaued|bottomed)"
    r"|yet to (?:converge|settle|level)|unconverged|^yes\b"
)
VISIBLE_DROP = 1e-3
MAX_QUOTED = 200


def check_still_falling(blocks: list[Block], run: Run) -> Finding:
    # A question, or the handout's prompt copied out, states nothing.
    stated = [text for text in sentences(blocks) if not text.endswith("?") and "whether" not in text]
    drop = run.costs[-2] - run.final_cost
    fact = f"With your code the cost falls by {drop:.3g} in the last iteration."
    rows = [code_gives("fall in the last iteration", f"{drop:.3g}")]
    if any(map(_says_falling, stated)):
        if drop > 0:
            return Finding(Opinion.PROVEN, f"The report says that the cost is still falling. {fact}")
    elif drop > VISIBLE_DROP:
        for sentence in stated:
            if re.search(HAS_STOPPED, sentence):
                message = f"The report says “{sentence[:MAX_QUOTED]}” {fact}"
                return Finding(Opinion.DIFFERS, message, rows=rows)
    return Finding(Opinion.NONE, f"A person reads whether the cost is said to be falling. {fact}", rows=rows)


def _says_falling(sentence: str) -> bool:
    without_denials = re.sub(rf"{NEGATION} still", "", sentence)
    return bool(re.search(STILL_FALLS, without_denials))
