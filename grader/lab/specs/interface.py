"""Part 2 of a specification: the meaning and shape of every argument and result."""

import re

from grader.lab.functions import ARGUMENTS, MIXTURE
from grader.lab.specs.claims import bearing
from grader.lab.specs.models import Doubt, Side, Specification, Statement, Verdict
from grader.lab.specs.sections import NAME
from grader.lab.specs.shapes import Shape, shapes_in, show
from grader.lab.specs.vocabulary import pattern, says, vocabulary

SHAPES: dict[str, Shape] = {
    "Y": ("N", "p"),
    "P": ("N", "M"),
    "weights": ("M",),
    "means": ("M", "p"),
    "covariances": ("M", "p", "p"),
    "initial_means": ("M0", "p"),
}
OF_ONE_COMPONENT = [("p",), ("p", "p")]
RETURNS = {"e_step": ("P",), "m_step": MIXTURE, "run_em": MIXTURE, "merge_closest": MIXTURE}
ANY_NAME = re.compile(rf"\b(?:{'|'.join(SHAPES)}|max_order|num_iterations)\b")
# Between a name and its own shape.
ATTACHMENT = re.compile(r"\s?[:(,|-]?\s?((an? )?(nd)?array,? )?((of|with|is) )?(shape |in R\^\{?)?")


def judge_shapes(spec: Specification, history_has_start: bool | None) -> Verdict:
    doubts = [_argument(spec, name) for name in ARGUMENTS[spec.function]]
    doubts += [_array(spec, name, "out") for name in RETURNS.get(spec.function, ())]
    doubts += [_other_result(spec, name) for name in vocabulary().functions[spec.function].results]
    doubts += bearing(spec.function, "shapes", _described(spec, "out")).contradictions
    doubts += [_meanings(spec), _history_length(spec, history_has_start)]
    evidence = spec.under("inputs", "outputs", "interface")
    evidence += [s for s in spec.under("prose") if s.side == "out" or shapes_in(s.text)]
    return Verdict(evidence=evidence, doubts=[doubt for doubt in doubts if doubt])


def _described(spec: Specification, side: Side) -> list[Statement]:
    """A list of arguments and results, with nothing to say which is which, serves both sides."""
    return [s for s in spec.on(side) if s.role != "title" or side == "out"] or spec.under("interface")


def _is_about(name: str, text: str) -> bool:
    return says(vocabulary().arguments[name], text) or (name in MIXTURE and says("{parameters}", text))


def _argument(spec: Specification, name: str) -> Doubt | None:
    if name in SHAPES:
        return _array(spec, name, "in")
    listed = spec.under("inputs", "interface") or spec.under("prose", "purpose") + spec.shared
    if any(_is_about(name, s.text) for s in listed) or _is_given_elsewhere(spec, name, "in"):
        return None
    return Doubt(kind="argument_missing", text=f"Add the argument {name}, with its type and meaning.")


def _expected(function: str, name: str, side: Side) -> list[Shape]:
    if side == "out" and function == "merge_closest":
        return [("M-1", *SHAPES[name][1:])]
    return [SHAPES[name], ("M", "p")] if name == "initial_means" else [SHAPES[name]]


def _array(spec: Specification, name: str, side: Side) -> Doubt | None:
    expected = _expected(spec.function, name, side)
    what = f"the argument {name}" if side == "in" else f"the returned {name}"
    described = _described(spec, side)
    for statement in described:
        shape = _shape_given_to(name, statement.text)
        # Without a label, the sides may have been mistaken.
        allowed = expected if statement.role in ("inputs", "outputs") else [*expected, SHAPES[name]]
        if shape and shape not in allowed + _expected(spec.function, name, "out"):
            text = f"The shape of {what} is {show(expected[0])}, not {show(shape)}."
            return Doubt(kind="shape_wrong", text=text, statement=statement)
    # On one side the shapes all differ, so finding this one there is enough. Two functions have it on both.
    is_on_both_sides = spec.function in ("run_em", "estimate_order") and name != "Y"
    places = spec.on(side) + described if is_on_both_sides else spec.statements
    if any(found.shape in expected for s in places if s.role != "invariants" for found in shapes_in(s.text)):
        return None
    # Stated twice, it stands on both sides, even if the turn between them was not noticed.
    count = sum(found.shape in expected for s in spec.on("in") for found in shapes_in(s.text))
    if _is_given_elsewhere(spec, name, side) or (side == "out" and count > 1 and not spec.under("outputs")):
        return None
    mentions = [statement for statement in described if _is_about(name, statement.text)]
    if not mentions:
        kind = "argument_missing" if side == "in" else "result_missing"
        return Doubt(kind=kind, text=f"Add {what}, with its meaning and its shape {show(expected[0])}.")
    ask = f"Give the shape of {what} as {show(expected[0])}."
    if any(says("{size_in_words}", s.text) and not shapes_in(s.text) for s in mentions):
        return Doubt(kind="shape_unrecognised", text=ask, statement=mentions[0], seems_wrong=False)
    return Doubt(kind="shape_missing", text=ask, statement=mentions[0])


def _shape_given_to(name: str, text: str) -> Shape | None:
    """The shape that directly follows the name, or the only one in the name's own entry."""
    shapes = [found for found in shapes_in(text) if found.shape not in OF_ONE_COMPONENT]
    for mention in re.finditer(rf"(?<![\w.])(?:new_|merged_)?{name}\b", text) if shapes else ():
        after = next((found for found in shapes if found.start >= mention.end()), None)
        before = text[: mention.start()]
        # In "weights, means, covariances: (M,), ..." the first shape is not the last name's.
        if not after or re.search(r"\b(weights|means|Y)(,| and|, and| ?/) ?(the )?$", before):
            continue
        # In "M weights, M×p means" each shape comes before its name.
        if any(
            found.start < mention.start() and not re.search("[,;:]", before[found.end :]) for found in shapes
        ):
            continue
        is_its_entry = not before and len(shapes) == 1 and set(ANY_NAME.findall(text)) <= {name}
        if ATTACHMENT.fullmatch(text, mention.end(), after.start) or (is_its_entry and len(after.shape) > 1):
            return after.shape
    return None


def _is_given_elsewhere(spec: Specification, name: str, side: Side) -> bool:
    """By a reference such as `as in e_step`, or in a glossary."""
    described = _described(spec, side)
    about = [statement.text for statement in described if _is_about(name, statement.text)]
    in_glossary = _glossary_shapes(spec, name)
    expected = _expected(spec.function, name, side)[0] if name in SHAPES else None
    if side == "out" and spec.function == "merge_closest":
        text = " ".join(statement.text for statement in described)
        by_reference = says("{one_fewer}", text) and (says("{reference}", text) or bool(in_glossary))
        has_own_shapes = any(len(found.shape) > 1 for found in shapes_in(text))
        return bool(about) and (expected in in_glossary or (by_reference and not has_own_shapes))
    for statement in described:
        for phrase in re.split(r"; |,? (?:plus|and also) |, and (?=an? |the )", statement.text):
            if says("{reference}", phrase) and _reference_covers(phrase, spec.function, name):
                return True
    lists_others = any(ANY_NAME.search(statement.text) for statement in spec.under("inputs"))
    is_listed = bool(about) or (side == "in" and not lists_others)
    if name not in SHAPES:
        return is_listed and any(_is_about(name, row.text) for row in spec.shared)
    return is_listed and (expected in in_glossary or SHAPES[name] in in_glossary)


def _reference_covers(phrase: str, function: str, name: str) -> bool:
    if _is_about(name, phrase):
        return True
    if ANY_NAME.search(phrase) or shapes_in(phrase):
        return False
    # `Same arguments as e_step` names no argument, and covers all of e_step's.
    if others := [other for other in NAME.findall(phrase) if other != function]:
        return any(name in (*ARGUMENTS[other], *RETURNS.get(other, ())) for other in others)
    return name in ("Y", *MIXTURE) and says(r"argument|\bargs|input|shapes|table|notation|^.{0,25}$", phrase)


def _glossary_shapes(spec: Specification, name: str) -> list[Shape]:
    rows = [row for row in spec.shared if shapes_in(row.text) and _is_about(name, row.text)]
    return [found.shape for row in rows for found in shapes_in(row.text)]


def _other_result(spec: Specification, name: str) -> Doubt | None:
    result = vocabulary().results[name]
    described = _described(spec, "out")
    # No argument is a float, a list or a dict, so wherever one is described, it is a result.
    elsewhere = [
        s
        for s in spec.under("title", "prose", "purpose", "interface")
        if says("{scalar}|{collection}", s.text)
    ]
    elsewhere += [s for s in spec.under("inputs") if not shapes_in(s.text) and not spec.under("outputs")]
    named = {word for statement in described for word in re.findall(r"\w{2,}", statement.text)}
    defined = [row for row in spec.shared if re.split(r"\W", row.text)[0] in named - SHAPES.keys()]
    if says(result.wording, " ".join(statement.text for statement in described + elsewhere + defined)):
        return None
    statement = described[0] if described else None
    return Doubt(kind="result_missing", text=f"Say of the result {result.wanted}.", statement=statement)


def _meanings(spec: Specification) -> Doubt | None:
    """Only a list of arguments with no word of meaning at all."""
    listed = spec.under("inputs")
    words = pattern(ANY_NAME.pattern, "{type_word}").sub("", " ".join(s.text for s in listed))
    if not listed or re.search(r"[^\W\d]{3}", words) or _glossary_shapes(spec, "Y"):
        return None
    text = "Say what each argument means, as well as its shape."
    return Doubt(kind="meaning_missing", text=text, statement=listed[0])


def _history_length(spec: Specification, code_has_start: bool | None) -> Doubt | None:
    if spec.function != "run_em" or code_has_start is None:
        return None
    statements = _described(spec, "out") + spec.under("invariants")
    with_start = [statement for statement in statements if says("{count_plus_one}", statement.text)]
    without = [statement for statement in statements if says("{count_alone}", statement.text)]
    if code_has_start and without and not with_start and not says("{start_besides}", without[0].text):
        text = "This gives the history num_iterations entries, but your run_em returns one more."
        return Doubt(kind="code_has_other_length", text=text, statement=without[0])
    if not code_has_start and with_start and not without:
        text = "This gives the history num_iterations + 1 entries, but your run_em returns one fewer."
        return Doubt(kind="code_has_other_length", text=text, statement=with_start[0])
    return None
