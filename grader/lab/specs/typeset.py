"""Gives a PDF's text back what typesetting took from it."""

import re

from grader.documents.blocks import Block, Document
from grader.documents.plain import plain
from grader.lab.specs.labels import split_label
from grader.lab.specs.names import LEAD_IN, OPENING

# LaTeX draws an underscore as a rule, so a PDF's text has a space there.
SPACED_NAME = re.compile(
    r"\b(?:[em] step|run em|merge closest|estimate order|num iterations|max order|initial means)\b"
    r"|\blog likelihood(?= ?\(Y)"
)
SPACED_TITLE = re.compile(rf"^({LEAD_IN})log likelihood(?=$|[.:]| [-|A-Z(])")
LOST_SUPERSCRIPT = re.compile(r"\bR ?(?=\(?[NMK](?: ?- ?1\)?)?(?: ?×|\b))")
LOST_SUM = re.compile(r"\| [PX] \| (?=[mnk] )")  # LaTeX's font has the large sigma at these letters
MAX_BLOCK_CHARACTERS = 5000
MIN_WRAPPED_CHARACTERS = 60
MAX_JOINED_CHARACTERS = 1000


def as_typed(pdf: Document) -> Document:
    blocks: list[Block] = []
    for printed in pdf.blocks:
        text = printed.text.replace(" | ", " ") if printed.kind == "figure" else printed.text
        block = printed._replace(text=_restored(text), emphasis=_restored(printed.emphasis))
        if blocks and _continues(blocks[-1], block):
            blocks[-1] = blocks[-1]._replace(text=f"{blocks[-1].text} {block.text}")
        else:
            blocks.append(block)
    return Document(pdf.file, blocks)


def _restored(text: str) -> str:
    text = plain(text[:MAX_BLOCK_CHARACTERS]).replace(" ,", ",")
    text = LOST_SUM.sub("sum_", text)
    text = SPACED_NAME.sub(lambda name: name[0].replace(" ", "_"), text)
    return LOST_SUPERSCRIPT.sub("R^", SPACED_TITLE.sub(r"\1log_likelihood", text))


def _continues(above: Block, block: Block) -> bool:
    """A sentence that was broken by a page, a column or a table's cell."""
    if above.kind in ("heading", "figure") or block.kind != "paragraph":
        return False
    is_bracket_open = re.search(r"[(\[][^()\[\]]{0,12}$", above.text[-13:])
    is_new = not block.text[:1].islower() or OPENING.match(block.text) or split_label(block)[0]
    is_unfinished = len(above.text) > MIN_WRAPPED_CHARACTERS and above.text[-1] not in ".:" and not is_new
    return len(above.text) <= MAX_JOINED_CHARACTERS and bool(is_bracket_open or is_unfinished)
