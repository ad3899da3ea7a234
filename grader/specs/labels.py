"""The words with which students label the parts of a specification, and mark what is not yet written."""

import re
from functools import cache

from grader.installation import ROOT
from grader.specs.blocks import Block, blocks
from grader.specs.models import Role

IN = (
    r"inputs?|in|args?|arguments?|params?|parameters?|takes|given|requires?|accepts|receives|expects|needs|consumes"
    r"|domain|pre|pre-?conditions?|assumes|assumptions|what (goes in|it takes|it needs|you give it|i pass in)|goes in|raises"
)
OUT = (
    r"outputs?|out|returns?|returned|rtype|results?|gives( back)?|produces|yields|(return|returned|output) values?"
    r"|what (comes (out|back)|it (returns|gives( back)?)|(you|i) get( back)?)|comes out"
)
LABELS: dict[Role, str] = {
    "interface": rf"({IN})\W{{1,3}}(and |& )?({OUT})( \w+)?|i/?o|interface|shapes?|(data|array) shapes|variables|data flow"
    r"|(arguments?|meanings?|types?) (and|&) shapes?|what goes in and (what comes )?out",
    "inputs": IN,
    "outputs": OUT,
    "invariants": r"([\w-]+ ){0,3}(invariants?|guarantees?|post-?conditions?|properties|checks?|promises?)( [\w-]+){0,4}"
    r"|post|ensures?|property|(what )?(must|should|always|is always|stays?|has to)( [\w-]+){0,6}|holds|tests?|sanity"
    r"|constraints|assert(ions?|s)?|inv|(what )?[\w ]{0,25}(true|holds?|rely on|count on)( [\w-]+){0,3}|how (to|i) (check|test|know)[\w ]{0,25}",
    "purpose": r"purpose|function(ality)?|description|summary|overview|behaviou?r|effect|computes?|computation|does|what|goal|job|task|role"
    r"|what (it|this|the function|this function) (does|computes|is for)|algorithm|method|operation|definition|math"
    r"|equations?|implements|brief|intent|objective|idea|steps|procedure|how|semantics|implementation( notes?)?",
    "signature": "signature",
    "prose": r"notes?|remarks?|comments?|details|examples?|edge cases|contract|spec(ification)?",
}
PATTERNS = {role: re.compile(words, re.IGNORECASE) for role, words in LABELS.items()}
# For a heading or an emphasised label that is none of the above, in order of precedence.
KEYWORDS: dict[Role, str] = {
    "invariants": r"invarian|guarante|constrain|propert|\btrue|\bholds?\b|check|sanity|\bright\b|correct|post-?cond|\btest|verif|always|promis|rules?\b|expect|conditions",
    "interface": r"\b(in|inputs?|arg\w*|param\w*)\b.*\b(out|outputs?|returns?|results?)\b",
    "outputs": r"return|output|\bback\b|result|\bout\b|codomain|range",
    "inputs": r"input|argument|param|domain|\bpass|\btakes?\b|\bneeds?\b|\bin$",
    "purpose": r"\bdo(es)?\b|purpose|comput|descri|\bfor$|\bwhy\b",
}
NUMBERING = re.compile(r"(part )?(\(?([1-4]|[a-d]|i{1,3})[.):]\s*)+(- )?|part \w+\W+|\.\. ", re.IGNORECASE)
FIELD = re.compile(r"[:@](param|type|arg|returns?|rtype|raises|post|pre|invariant|note|brief)\b:?\s*")
PLACEHOLDER = re.compile(
    r"\b(TODO|TBD|TBA|FIXME|XXX|WIP)\b|\?\?\?|(?i:\b(todo|fixme|xxx)\b|lorem ipsum|to be (completed|written|filled|added|done|determined)"
    r"|fill (this |me |it )?(in|out)\b(?! (the|each|an?|all|with)\b)|(write|add|do|finish)\w* [\w ]{0,20}\blater\b|coming soon|placeholder"
    r"|not (yet )?written|not sure( yet)?\b|^\W*(\.\.\.|n/?a|none( yet)?|same|\?)?\W*$|^[\[<(](describe|list|insert|write|add|state|your|what)\b.*[\]>)]\W*$"
    r"|^(describe|list|state|write|insert) .{0,60}\bhere\W*$|your (text|answer|\w+) (goes )?here)"
)


def split_label(block: Block) -> tuple[Role | None, str]:
    """The role that the block's label gives, if it has one, and the text after the label."""
    text = block.text
    if field := FIELD.match(text):
        name = "param" if field[1] == "type" else field[1]
        return _role(name), text[field.end() :]
    numbering = NUMBERING.match(text)
    rest = text[numbering.end() :] if numbering else text
    ends = [match.span() for match in re.finditer(r"\s?[:.?]+(\s|$)| -( |$)|$", rest[:90])][:1]
    if capitals := re.match(r"[A-Z]{2,}( [A-Z]{2,})*(?= )", rest):
        ends.append((capitals.end(), capitals.end()))
    if block.emphasis and (end := len(block.emphasis) - (len(text) - len(rest))) > 0:
        ends.append((end, end))
    for end, after in ends:
        label = re.sub(r"\s*\(.*\)$", "", rest[:end].rstrip(":.? "))
        # `params: dict` under Returns names a value. A label is capitalised, emphasised or on its own.
        is_name = (
            label in ("params", "parameters", "result", "results", "steps", "checks") and rest[after:].strip()
        )
        if not is_name and (role := _role(label)):
            return role, (rest[len(label) : end].strip(":.? ") + " " + rest[after:].lstrip(":. ")).strip()
    for end, after in ends:
        label, stands_alone = rest[:end], not rest[after:].strip()
        is_marked = block.kind == "heading" or (block.emphasis and end <= len(block.emphasis) + 1)
        is_short = len(label.split()) <= (
            9 if is_marked or rest[end:].startswith("?") else 5 if stands_alone else 3
        )
        is_label = (
            is_marked
            or rest[end:].startswith("?")
            or (stands_alone and not rest.endswith("."))
            or label[:1].isupper()
            and rest[end:].startswith((":", " -"))
        )
        if is_label and is_short and not re.search(r"[_=\d(]|^(Y|P|weights|means|covariances)\b", label):
            for role, words in KEYWORDS.items():
                if (
                    re.search(words, label, re.IGNORECASE)
                    and not re.search(r"(?i)\bpre", label)
                    and (is_marked or role != "invariants" or "always" not in label.lower())
                ):
                    return role, rest[after:].lstrip(":.? ")
    return None, text


def _role(label: str) -> Role | None:
    return next((role for role, pattern in PATTERNS.items() if pattern.fullmatch(label)), None)


@cache
def template_prompts() -> frozenset[str]:
    skeleton = (ROOT / "student_template" / "specs.md").read_text("utf-8")
    return frozenset(without_todo(block.text) for block in blocks(skeleton) if "TODO" in block.text)


def without_todo(text: str) -> str:
    return text.removeprefix("TODO").lstrip(": ")
