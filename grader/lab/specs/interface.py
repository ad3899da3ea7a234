"""Part 2 of a specification: the meaning and shape of every argument and result."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.lab.functions import ARGUMENTS, MIXTURE
from grader.lab.specs.models import Doubt, Specification, Statement, Verdict, unsure
from grader.lab.specs.purpose import cited
from grader.lab.specs.results import history_length, is_about_a_result, other_results
from grader.lab.specs.shapes import Shape, has_shape, shapes_in, show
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
ATTACHMENT = (
    r"\s?[:(,|-]?\s?((an? )?(nd)?[aA]rray,? ?|float\d*|Tensor ?)?((of|with|is) )?(shape |in R\^)?[(\[{]{0,2}"
)
FOREIGN = re.compile(r"^(p [NM].*|\S+ N|N p p|M M p)$|-[2-9]|[Np]-1")  # a shape that nothing in the lab has
NEARBY = 45  # characters


class Array(NamedTuple):
    name: str
    shape: Shape
    is_result: bool


def judge_shapes(spec: Specification, history_has_start: bool | None) -> Verdict:
    doubts = [_array(spec, array) for array in _arrays(spec.function)]
    doubts += _integers(spec)
    doubts += other_results(spec)
    doubts += [_foreign_shape(spec), _meanings(spec), history_length(spec, history_has_start)]
    evidence = spec.under("inputs", "outputs", "interface")
    evidence += [s for s in spec.under("prose") if has_shape(s.text) or is_about_a_result(s)]
    return Verdict(evidence=evidence, doubts=[doubt for doubt in doubts if doubt])


def _arrays(function: str) -> list[Array]:
    arrays = [Array(name, SHAPES[name], False) for name in ARGUMENTS[function] if name in SHAPES]
    for name in RETURNS.get(function, ()):
        shape = ("M-1", *SHAPES[name][1:]) if function == "merge_closest" else SHAPES[name]
        arrays.append(Array(name, shape, True))
    return arrays


def _array(spec: Specification, array: Array) -> Doubt | None:
    """Its shape may stand anywhere. Only run_em has the same ones on both sides, which labels tell apart."""
    what = f"the returned {array.name}" if array.is_result else f"the argument {array.name}"
    is_split = spec.function == "run_em" and spec.under("inputs") and spec.under("outputs")
    other_side = "inputs" if array.is_result else "outputs"
    places = [s for s in spec.statements if not (is_split and s.role == other_side)]
    described = [s for s in places if s.role not in ("title", "purpose", "invariants")]
    for statement in described:
        if shape := _wrong_shape(spec.function, array, statement.text):
            text = f"The shape of {what} is {show(array.shape)}, not {show(shape)}."
            return Doubt(kind="shape_wrong", text=text, statement=statement)
    if any(_gives_shape(array, s.text) for s in places) or _is_given_elsewhere(spec, array, places):
        return None
    ask = f"Give {what}, with its meaning and its shape {show(array.shape)}."
    mentions = [s for s in described if _is_about(array.name, s.text)]
    # Where no shape at all was read, the notation may be an unknown one.
    unread = mentions if any(has_shape(s.text) for s in described) else described
    if sized := [s for s in unread if not has_shape(s.text) and says("{size_in_words}", s.text)]:
        return unsure("shape_unrecognised", ask, sized[0])
    if mentions:
        return Doubt(kind="shape_missing", text=ask, statement=mentions[0])
    return Doubt(kind="result_missing" if array.is_result else "argument_missing", text=ask)


def _foreign_shape(spec: Specification) -> Doubt | None:
    for statement in spec.under("inputs", "outputs", "interface", "prose"):
        for found in shapes_in(statement.text):
            if found.is_plain and FOREIGN.search(" ".join(found.shape)) and not cited(statement.text):
                text = f"No argument or result has the shape {show(found.shape)}."
                return unsure("shape_wrong", text, statement)
    return None


def _is_about(name: str, text: str) -> bool:
    return says(vocabulary().arguments[name], text) or (name in MIXTURE and says("{parameters}", text))


def _gives_shape(array: Array, text: str) -> bool:
    """A function's shapes all differ, so a plain one needs no name. Any other must stand near one."""
    for found in shapes_in(text):
        if found.shape == array.shape and found.is_plain:
            return True
        if found.shape in (array.shape, ("M", "p") if array.name == "initial_means" else None):
            nearby = text[max(found.start - 2 * NEARBY, 0) : found.end + NEARBY]
            if says(vocabulary().arguments[array.name], nearby):
                return True
    return False


def _wrong_shape(function: str, array: Array, text: str) -> Shape | None:
    """One that directly follows the name. Where the right one is there too, it may be a neighbour's."""
    if array.name not in text:
        return None
    harmless = [other.shape for other in _arrays(function) if other.name == array.name]
    if says(r"\b(each|every|per|one)\b", text):
        harmless += OF_ONE_COMPONENT
    if any(_gives_shape(array._replace(shape=shape), text) for shape in harmless):
        harmless += [other.shape for other in _arrays(function)] + list(SHAPES.values())
    for found in shapes_in(text):
        is_odd = found.is_plain and found.shape not in harmless
        if is_odd and re.search(rf"\b{array.name}{ATTACHMENT}$", text[: found.start][-NEARBY:]):
            return found.shape
    return None


def _is_given_elsewhere(spec: Specification, array: Array, places: list[Statement]) -> bool:
    """In a glossary, or by a reference such as `as in e_step`."""
    texts = [s.text for s in places if s.role not in ("title", "invariants")]
    if array.is_result:  # as in a signature that ends in "-> P"
        texts += [s.text.rpartition(")")[2] for s in spec.under("title")]
    as_argument = array._replace(shape=SHAPES[array.name])
    if array != as_argument and not any(says("{one_fewer}", text) for text in texts):
        return False
    is_implied = not array.is_result and not any(ANY_NAME.search(s.text) for s in spec.under("inputs"))
    is_listed = is_implied or any(_is_about(array.name, text) for text in texts)
    if is_listed and any(_gives_shape(as_argument, row.text) for row in spec.shared):
        return True
    for phrase in re.split(r"; |,? (?:plus|and also) |, and (?=an? |the )", "; ".join(texts)):
        if says("{reference}", phrase):
            names_none = not re.search(r"\b(Y|P|weights|means)\b", phrase) and not has_shape(phrase)
            if _is_about(array.name, phrase) or (names_none and says("{all_arguments}", phrase)):
                return True
    return False


def _integers(spec: Specification) -> Iterator[Doubt]:
    """Each is named, or there is talk of as many integers."""
    names = [name for name in ARGUMENTS[spec.function] if name not in SHAPES]
    listed = spec.under("inputs", "interface") or spec.under("prose", "purpose")
    if names and sum(len(pattern("{integer}").findall(s.text)) for s in listed) < len(names):
        for name in names:
            if not any(_is_about(name, statement.text) for statement in listed + spec.shared):
                yield Doubt(kind="argument_missing", text=f"Add the argument {name}, with its meaning.")
    for statement in listed:
        if _wrong_shape(spec.function, Array("num_iterations", (), False), statement.text):
            yield Doubt(kind="shape_wrong", text="num_iterations is an integer.", statement=statement)


def _meanings(spec: Specification) -> Doubt | None:
    """Only a list of arguments with no word of meaning at all."""
    listed = spec.under("inputs")
    words = pattern("{type_word}").sub("", ANY_NAME.sub("", " ".join(s.text for s in listed)))
    if not listed or re.search(r"[^\W\d]{3}", words) or any(has_shape(row.text) for row in spec.shared):
        return None
    text = "Say what each argument means, as well as its shape."
    return Doubt(kind="meaning_missing", text=text, statement=listed[0])
