"""The words with which students label the parts of a specification, and mark what is not yet written."""

import re
from functools import cache
from itertools import islice

from grader.documents.blocks import Block
from grader.documents.markdown import VALUE_NAMES, blocks
from grader.installation import ROOT
from grader.lab.specs.claims import either
from grader.lab.specs.models import Role

IN = (
    r"inputs?|in|args?|arguments?|params?|parameters?|takes|given|requires?|accepts|receives|expects|needs|consumes"
    r"|domain|pre|pre-?conditions?|assumes|assumptions"
    r"|what (goes in|it takes|it needs|you give it|i pass in)|goes in|raises"
)
OUT = (
    r"outputs?|out|returns?|returned|retval|rtype|delivers|results?|gives( back)?|produces|yields"
    r"|(return|returned|output) values?"
    r"|what (comes (out|back)|it (returns|gives( back)?)|(you|i) get( back)?)|comes out"
)
LABELS: dict[Role, re.Pattern[str]] = {
    "interface": either(
        rf"({IN})\W{{1,3}}(and |& )?({OUT})( \w+)?|i/?o|interface|shapes?|(data|array) shapes|variables",
        r"data flow|(arguments?|meanings?|types?) (and|&) shapes?|what goes in and (what comes )?out",
    ),
    "inputs": either(IN),
    "outputs": either(OUT),
    "invariants": either(
        r"([\w-]+ ){0,3}(invariants?|guarantees?|post-?conditions?|properties|checks?)( [\w-]+){0,4}",
        r"post|promises?|ensures?|property|holds|tests?|sanity|constraints|assert(ions?|s)?|inv",
        r"(what )?(must|should|always|is always|stays?|has to)( [\w-]+){0,6}",
        r"[\w ]{0,30}(true|holds?|rely on|count on)( [\w-]+){0,3}|how (to|i) (check|test|know)[\w ]{0,25}",
    ),
    "purpose": either(
        r"purpose|function(ality)?|description|summary|overview|behaviou?r|effect|computes?|computation",
        r"does|what|goal|job|task|role|what (it|this|the function|this function) (does|computes|is for)",
        r"algorithm|method|operation|definition|math|equations?|implements|brief|intent|objective|idea",
        r"steps|procedure|how|semantics|implementation( notes?)?",
    ),
    "signature": either("signature"),
    "prose": either(r"notes?|remarks?|comments?|details|examples?|edge cases|contract|spec(ification)?"),
}
# For a heading or an emphasised label that is none of the above, in order of precedence.
KEYWORDS: dict[Role, re.Pattern[str]] = {
    "invariants": either(
        r"invarian|guarante|constrain|propert|\btrue|\bholds?\b|check|sanity|\bright\b|correct|post-?cond",
        r"\btest|verif|always|promis|rules?\b|expect|conditions",
    ),
    "interface": either(r"\b(in|inputs?|arg\w*|param\w*)\b.*\b(out|outputs?|returns?|results?)\b"),
    "outputs": either(r"return|output|\bback\b|result|\bout\b|codomain|range"),
    "inputs": either(r"input|argument|param|domain|\bpass|\btakes?\b|\bneeds?\b|\bin$"),
    "purpose": either(r"\bdo(es)?\b|purpose|comput|descri|\bfor$|\bwhy\b"),
}
NUMBERING = re.compile(
    r"[A-Z]?\d+(\.\d+)+\.? |(part )?(\(?([1-4]|[a-d]|i{1,3})[.):]\s*)+(- )?|part \w+\W+|\.\. ", re.IGNORECASE
)
LABEL_END = re.compile(r"\s?[:.?]+(\s|$)| -( |$)|$")
FIELD = re.compile(
    r"[:@](param|type|arg|returns?|retval|rtype|raises|post|pre|invariant|note|brief)\b(?:\[in\])?:?\s*"
)
UNFINISHED = re.compile(r"\b(TODO|TBD|TBA|FIXME|XXX|WIP)\b|\?\?\?")
# These mark a placeholder only in a short passage. A long one may use them in earnest.
EXCUSES = either(
    r"\b(todo|fixme|xxx)\b|lorem ipsum|to be (completed|written|filled|added|done|determined|decided)",
    r"fill (this |me |it )?(in|out)\b(?! (the|each|an?|all|with)\b)"
    r"|(write|add|do|finish)\w* [\w ]{0,20}\blater\b",
    r"coming soon|placeholder|^\W*not (yet )?(written|sure)\b|^\W*(n/?a|none( yet)?|same)?\W*$",
    r"^[\[<(](describe|list|insert|write|add|state|your|what)\b.*[\]>)]\W*$",
    r"^(describe|list|state|write|insert) .{0,60}\bhere\W*$|your \w+ (goes )?here",
)
SHORT_PASSAGE = 120


def split_label(block: Block) -> tuple[Role | None, str]:
    """The role that the block's label gives, if it has one, and the text after the label."""
    if field := FIELD.match(block.text):
        return _role("param" if field[1] == "type" else field[1]), block.text[field.end() :]
    numbering = NUMBERING.match(block.text)
    start = numbering.end() if numbering else 0
    text = block.text[start:]
    # Where a label could end, and where the text after it would begin.
    cuts = [match.span() for match in islice(LABEL_END.finditer(text[:90]), 1)]
    if capitals := re.match(r"[A-Z]{2,}( [A-Z]{2,})*(?= )", text):
        cuts.append((capitals.end(), capitals.end()))
    if (emphasis_end := len(block.emphasis) - start) > 0:
        cuts.append((emphasis_end, emphasis_end))
    for end, after in cuts:
        label = re.sub(r"\s*\([^()]*\)$", "", text[:end].rstrip(":.? "))
        # Under Returns, `params: a dict` names a value.
        is_name = label in VALUE_NAMES and text[after:].strip() and not re.search(r"\bY\b", text)
        if not is_name and (role := _role(label)):
            if label.lower().startswith("equation"):  # the word makes the numbers after it a citation
                return role, text
            return role, f"{text[len(label) : end].strip(':.? ')} {text[after:].lstrip(':. ')}".strip()
    for end, after in cuts:
        is_marked = block.kind == "heading" or end <= emphasis_end + 1 and emphasis_end > 0
        if _looks_like_a_label(text[:end], text[end:], is_marked):
            for role, words in KEYWORDS.items():
                if words.search(text[:end]):
                    return role, text[after:].lstrip(":.? ")
    return None, block.text


def _looks_like_a_label(words: str, rest: str, is_marked: bool) -> bool:
    if re.search(r"[_=\d(]|^(Y|P|weights|means|covariances)\b|\b[Pp]re", words):
        return False
    if is_marked or rest.startswith("?"):
        return len(words.split()) <= 9
    if re.search(r"(?i)\b(is|are|has|always|never|an?)\b|[,\[]", words):  # a short statement
        return False
    if not rest.strip(" :-"):
        is_set_off = rest.strip() or words[:1].isupper() or KEYWORDS["invariants"].search(words)
        return (
            bool(is_set_off) and len(words.split()) <= 5 and not re.search(r"(?i)float|scalar|array", words)
        )
    return len(words.split()) <= 3 and words[:1].isupper() and rest.startswith((":", " -"))


def _role(label: str) -> Role | None:
    return next((role for role, pattern in LABELS.items() if pattern.fullmatch(label)), None)


def is_placeholder(text: str) -> bool:
    is_excuse = len(text) < SHORT_PASSAGE and EXCUSES.search(text)
    return bool(is_excuse or UNFINISHED.search(text)) or is_prompt(text)


def is_prompt(text: str) -> bool:
    """The template's own words, with or without their TODO."""
    return _without_todo(text) in _template_prompts()


@cache
def _template_prompts() -> frozenset[str]:
    skeleton = (ROOT / "student_template" / "specs.md").read_text("utf-8")
    return frozenset(_without_todo(block.text) for block in blocks(skeleton) if "TODO" in block.text)


def _without_todo(text: str) -> str:
    return text.removeprefix("TODO").lstrip(": ")
