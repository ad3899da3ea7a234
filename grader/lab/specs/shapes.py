"""Finds array shapes in text, however they are written."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

Shape = tuple[str, ...]
SPELLINGS = {
    "M0": r"max_order|max order|M_?[o0]|M_?max|[MK]max",
    "N": r"n(?:um)?_(?:samples|points)|[Nn]",
    "M": r"n(?:um)?_(?:components|clusters|classes)|[MmKk]",
    "p": r"n(?:um)?_(?:features|dims?)|dim|[pdD]",
}
SYMBOL = f"(?:{'|'.join(SPELLINGS.values())})"
FIRST = r"(?=[NnMmKkpdD\d(])"  # only for speed
DIMENSION = rf"{FIRST}(?:\(\s?{SYMBOL}\s?[-+]\s?\d\s?\)|{SYMBOL}(?:\s?[-+]\s?\d| minus (?:one|1))?|\d)"
ONE = rf"{FIRST}(?<![\w/^-])({DIMENSION})(?![\w'(])"
TIMES = r"\s?(?:×|x|X|\*|-?by-?)\s?"
THINGS = r"(?:(?!(?:and|by|x|of) )[a-z-]+ ){0,3}?"
MEMBER = r"(?:component|cluster|class|gaussian)"
DIM = f"({DIMENSION})"
NEXT = rf"(?:\s?[, ]\s?{DIM})?"
VECTORS = "(?:vectors|samples|points|observations|rows|means|centers|centres)"
NUMBERS = (
    "(?:entries|values|numbers|floats|elements|scalars|reals"
    "|weights|priors|probabilities|proportions|fractions|frequencies|shares|masses|coefficients)"
)
LENGTH = r"(?:length|len|sizes?|shapes?|dimensions|(?:vector|list|array) of|R\^)"
EACH = "(?:per|for each|for every)"
# Earlier forms win where two overlap. In a template, a digit is a group and a letter is itself.
FORMS = [
    (rf"{ONE} {THINGS}(?:matrices|covariances|arrays)[a-z ,]{{0,25}}?\(?(p)(?:{TIMES}|, ){DIM}", "123"),
    (rf"{ONE},? {THINGS}\(?(p){TIMES}(p)\b", "123"),
    (rf"(?:one|an?) {THINGS}\(?p(?:{TIMES}|, ?)p\)? {THINGS}{EACH} {MEMBER}", "Mpp"),
    (rf"{ONE} {THINGS}matrices of (?:side|order|size) (p)\b", "1pp"),
    (rf"{ONE} rows?\b[^.;]{{0,40}}?{ONE} col(?:umn)?s?", "12"),
    (rf"{ONE} {THINGS}{VECTORS}[a-z -]{{0,30}}?(?:length|dimension|size|R\^\{{?|in|of|with) ?(p)\b", "12"),
    (rf"{ONE} {THINGS}(p)-(?:dim|vector)", "12"),
    (rf"row {EACH} (?:sample|point|observation)[^.;]{{0,30}}column {EACH} {MEMBER}", "NM"),
    (rf"\[{DIM}\]\[{DIM}\](?:\[{DIM}\])?", "123"),
    (rf"{FIRST}(?<![\w)]){DIM}{TIMES}{DIM}(?:{TIMES}{DIM})?(?!\w)", "123"),
    (rf"[(\[{{]\s?{DIM}{NEXT}{NEXT}\s?,?\s?[)\]}}](?!\s?/ ?\w\b)", "123"),
    (rf"{LENGTH}[ =:-]{{0,3}}(?:of |is )?\(?{DIM}(?!\w)", "1"),
    (rf"{ONE}[ -](?:vector|long|element|entry|dim|of them|in number)", "1"),
    (rf"{ONE} {THINGS}{NUMBERS}\b", "1"),
    (rf"[:|] ?{DIM}(?:,? ?(?:[|;\[]|$)|, | \((?=[a-z]{{3}}))", "1"),
    (rf"\b(?:weights|priors),? {DIM}(?=[;,.]|$)", "1"),
    (rf"{ONE} (?:[a-z-]+ ){{1,2}}[a-z]+s,? \(?weights\b", "1"),
    (rf"^\w+ ?: {DIM} (?=[a-z]{{2}})", "1"),
    (rf"one (?:number|value|entry|weight|prior|probability|scalar) {EACH} {MEMBER}", "M"),
]
ANY_SYMBOL = re.compile(rf"\b{SYMBOL}(?:\b|x)|\b(?:per|each|every)\b")
INDEXED = re.compile(r"(?<![\w])(?!float|array|ndarray|tensor|weights|shape|real|f64)\w+$", re.IGNORECASE)


class Found(NamedTuple):
    shape: Shape
    start: int
    end: int


def show(shape: Shape) -> str:
    inside = f"{shape[0]}," if len(shape) == 1 else ", ".join(shape)
    return f"({inside})".replace("M0", "max_order")


@lru_cache(4096)
def shapes_in(text: str) -> tuple[Found, ...]:
    if not ANY_SYMBOL.search(text):
        return ()
    found: list[Found] = []
    for pattern, template in _compiled_forms():
        for match in pattern.finditer(text):
            written = [match[int(part)] if part.isdigit() else part for part in template]
            written = [part for part in written if part]
            overlaps = any(match.start() < other.end and other.start < match.end() for other in found)
            if not overlaps and not _is_something_else(text, match, written):
                is_column_vector = len(written) == 2 and "1" in written and "," not in match[0]
                shape = tuple(_canonical(part) for part in written if part != "1" or not is_column_vector)
                found.append(Found(shape, *match.span()))
    return tuple(sorted(found, key=lambda item: item.start))


@cache
def _compiled_forms() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), template) for pattern, template in FORMS]


def _is_something_else(text: str, match: re.Match[str], written: list[str]) -> bool:
    """An equation number, an index such as P[n, m], a call such as L(M), or the product in log(N * p)."""
    if all(part.isdigit() for part in written) or (
        len(written) == 1 and written[0] in "nmkd" and not re.search(r",|len|size|shape|-vec", match[0])
    ):
        return True
    before = text[max(match.start() - 12, 0) : match.start()]
    if before.endswith("log("):
        return True
    is_attached = match[0][0] in "([{" and INDEXED.search(before)
    return bool(is_attached) and ("," not in match[0] or all(part in "nmk" for part in written))


def _canonical(written: str) -> str:
    compact = re.sub(r" minus (one|1)", "-1", written).strip("() ")
    symbol, sign, offset = (re.split(r"\s*([-+])\s*", compact) + ["", ""])[:3]
    name = next((name for name, pattern in SPELLINGS.items() if re.fullmatch(pattern, symbol)), symbol)
    return name + sign + offset
