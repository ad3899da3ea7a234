"""Part 2 of a specification: the meaning and shape of every argument and of the arrays returned."""

import re

from grader.lab.functions import ARGUMENTS, FUNCTIONS, MIXTURE
from grader.lab.specs.claims import either
from grader.lab.specs.clauses import GIVES, REFERENCE, Clause, Side, clauses, sentences
from grader.lab.specs.models import Gap, Passage, Specification
from grader.lab.specs.other_results import ALL_PARAMETERS, other_result_gaps
from grader.lab.specs.sections import NAME
from grader.lab.specs.shapes import Shape, shapes_in, show

SHAPES: dict[str, Shape] = {
    "Y": ("N", "p"),
    "P": ("N", "M"),
    "weights": ("M",),
    "means": ("M", "p"),
    "covariances": ("M", "p", "p"),
    "initial_means": ("M0", "p"),
}
PER_COMPONENT = [("p",), ("p", "p")]
RETURNS = {"e_step": ("P",), "m_step": MIXTURE, "run_em": MIXTURE, "merge_closest": MIXTURE}
MENTIONS = {
    "Y": either(r"\by\b|\bdata\b|\bsamples\b|observations"),
    "P": either(r"(?-i:\bP\b)|posterior|responsibilit|soft (?:assignment|label)|membership"),
    "weights": either(r"weights|priors|proportions|\bpi\b"),
    "means": either(r"means|cent(?:er|re|roid)s|\bmus?\b"),
    "covariances": either(r"covariance|\bcovs?\b|(?-i:\bR\b(?!\^))"),
    "initial_means": either(r"initial_means|(?:start|initial|first)\w* (?:\w+ )?(?:means|cent(?:er|re)s)"),
    "max_order": either(
        r"max_order|(?:largest|highest|maximum|starting|initial) (?:model )?(?:order|number)"
    ),
    "num_iterations": either(
        r"num_iter|n_iter|(?:number of|how many) (?:\w+ )?(?:iterations|passes|rounds|steps)|iteration count"
    ),
}
ANY_NAME = re.compile(rf"\b(?:{'|'.join(MENTIONS)})\b")
NO_MEANING = either(
    ANY_NAME.pattern,
    r"\b(?:np|numpy|torch|(?:nd)?array|tensor|float\d*|with|shape|size|and|matrix|int|integer)\b",
)
COLLECTION = either(r"\b(?:list|dict|dictionary|tuple)s?(?: of| from| with| keyed| indexed|,|\[)")
UNKNOWN_SHAPE = re.compile(
    r"\(\w+, ?\w+[,)]|\(\w,\)|\b\w ?× ?\w\b|\b[A-Z] (x|by) \w\b|\b[NM]\b.*\bp\b|\bN\b.*\bM\b"
    r"|\bcolumns?\b|\d ?[×x,] ?\d"
)


class Interface:
    def __init__(self, spec: Specification) -> None:
        self.spec, self.function = spec, spec.function
        self.clauses = list(clauses(spec))
        signatures = [passage.text for passage in spec.written("signature")]
        self.described = [c for c in self.clauses if not any(c.text in text for text in signatures)]
        self.inputs = [clause for clause in self.described if clause.side in ("in", "both")]
        self.outputs = [clause for clause in self.described if clause.side in ("out", "both")]
        self.is_labelled = bool(spec.written("inputs", "outputs", "interface"))
        # One list of arguments and results, with nothing to say which is which, serves both sides.
        mixed = {passage.line for passage in spec.written("interface") if not GIVES.search(passage.text)}
        if not self.outputs:
            self.outputs += [clause for clause in self.inputs if clause.line in mixed]

    def gaps(self, history_has_start: bool | None) -> list[Gap]:
        gaps = [
            self._array(name, "in") if name in SHAPES else self._count(name)
            for name in ARGUMENTS[self.function]
        ]
        gaps += [self._array(name, "out") for name in RETURNS.get(self.function, ())]
        # A glossary may define a result that the function's own text only names.
        named = {
            word for clause in self.outputs for word in re.findall(r"\w+", clause.text)
        } - MENTIONS.keys()
        defined = [
            Clause(p.line, p.text, "out")
            for p in self.spec.shared
            if (term := re.match(r"(\w+)( ?:| -| is| \()", p.text)) and len(term[1]) > 1 and term[1] in named
        ]
        # No argument is a list or a dict, so wherever one is described, it is a result.
        promises = {passage.line for passage in self.spec.written("invariants", "purpose")}
        defined += [
            c
            for c in self.described
            if c not in self.outputs and c.line not in promises and COLLECTION.search(c.text)
        ]
        others = other_result_gaps(
            self.spec, self.clauses + defined, self.outputs + defined, history_has_start
        )
        return [gap for gap in gaps if gap] + others

    def _line(self, side: Side) -> int:
        return self.spec.line_of("inputs" if side == "in" else "outputs", "interface")

    def _count(self, name: str) -> Gap | None:
        listed = self.inputs if self.spec.written("inputs", "interface") else self.described
        if _mentioning(name, listed) or self._is_covered_by_blanket(name, self.inputs):
            return None
        if any(MENTIONS[name].search(passage.text) for passage in self.spec.shared) and not self._omits(name):
            return None
        return Gap(line=self._line("in"), text=f"Add the argument {name}, with its type and meaning.")

    def _expected(self, name: str, side: Side) -> list[Shape]:
        shape = SHAPES[name]
        if side == "out" and self.function == "merge_closest":
            return [("M-1", *shape[1:])]
        return [shape, ("M", "p")] if name == "initial_means" else [shape]

    def _array(self, name: str, side: Side) -> Gap | None:
        expected = self._expected(name, side)
        what = f"the argument {name}" if side == "in" else f"the returned {name}"
        own_side = self.inputs if side == "in" else self.outputs
        entries = [clause for clause in own_side if re.match(rf"(new_|merged_)?{name}\b", clause.text)]
        has_right_entry = any(
            found.shape in expected for clause in entries for found in shapes_in(clause.text)[:1]
        )
        if not has_right_entry and (wrong := self._wrong_shape(name, side, own_side)):
            return Gap(
                line=wrong[0], text=f"The shape of {what} is {show(expected[0])}, not {show(wrong[1])}."
            )
        # Within one side the expected shapes all differ, so finding the shape there is enough.
        if any(
            f.shape in expected for clause in self._where_to_look(name, side) for f in shapes_in(clause.text)
        ):
            return self._meaning() if name == "Y" else None
        mentions = _mentioning(name, own_side)
        if self._is_given_elsewhere(name, side, own_side):
            return self._wrong_shared_shape(name)
        if mentions:
            is_unclear = any(_hints_at_shape(name, clause) for clause in mentions)
            return Gap(
                line=mentions[0].line,
                text=f"Give the shape of {what}: {show(expected[0])}.",
                is_certain=not is_unclear,
            )
        text = f"Add {what}, with its meaning and its shape {show(expected[0])}."
        return Gap(
            line=self._line(side), text=text, is_certain=not self._may_be_misread(name, side, own_side)
        )

    def _where_to_look(self, name: str, side: Side) -> list[Clause]:
        """Anywhere, unless the same shape can stand on the other side too."""
        is_two_sided = self.function in ("run_em", "estimate_order")
        if side == "out":
            # Stated twice, a shape stands on both sides, whether or not the turn between them was noticed.
            count = sum(f.shape == SHAPES[name] for clause in self.clauses for f in shapes_in(clause.text))
            return self.outputs if is_two_sided and count < 2 else self.clauses
        if name == "Y":
            return self.clauses
        if name == "initial_means":
            named = [
                c
                for c in self.described
                if (name in c.text and c.side != "other")
                or ("M0", "p") in [f.shape for f in shapes_in(c.text)]
            ]
            return self.inputs + named
        return [
            clause for clause in self.clauses if clause.side != "out" or not (is_two_sided and self.inputs)
        ]

    def _may_be_misread(self, name: str, side: Side, own_side: list[Clause]) -> bool:
        if not own_side:
            if side == "out" and any(COLLECTION.search(c.text) for c in self.described if c.side == "in"):
                return True
            elsewhere = [clause for clause in _mentioning(name, self.described) if clause.side == "other"]
            return any(shapes_in(clause.text) or REFERENCE.search(clause.text) for clause in elsewhere)
        nameless = [s for clause in own_side for s in sentences(clause.text) if not ANY_NAME.search(s)]
        if any(REFERENCE.search(sentence) and NAME.search(sentence) for sentence in nameless):
            return True
        return side == "out" and (
            not self.is_labelled
            or any(ALL_PARAMETERS.search(c.text) and re.search("shape|size", c.text) for c in own_side)
        )

    def _meaning(self) -> Gap | None:
        """Only a list of arguments with no word of meaning at all is a certain gap."""
        if self._shared_shapes("Y") or not self.spec.written("inputs"):
            return None
        if any(re.search(r"[A-Za-z]{3}", NO_MEANING.sub("", clause.text)) for clause in self.inputs):
            return None
        return Gap(line=self._line("in"), text="Say what each argument means, as well as its shape.")

    def _wrong_shape(self, name: str, side: Side, own_side: list[Clause]) -> tuple[int, Shape] | None:
        right = self._expected(name, side)
        if self.function == "merge_closest" and (side == "in" or not self.spec.written("outputs")):
            right = self._expected(name, "out") + self._expected(name, "in")
        for clause in own_side:
            shapes = [found for found in shapes_in(clause.text) if found.shape not in PER_COMPONENT]
            for match in re.finditer(rf"(?<![\w.])(?:new_|merged_)?{name}\b", clause.text):
                after = next((found for found in shapes if found.start >= match.end()), None)
                if not after or after.shape in right:
                    continue
                before, between = clause.text[: match.start()], clause.text[match.end() : after.start]
                # In "weights, means, covariances: (M,), ..." the first shape is not the last name's.
                ends_a_list = re.search(r"\b(weights|means|Y)(,| and|, and) (the )?$", before)
                is_attached = re.fullmatch(r"\s?[:(-]?\s?((nd)?array )?((of|with) )?(shape )?", between)
                is_its_entry = (
                    not before.strip()
                    and not ANY_NAME.search(between.replace(name, ""))
                    and not any(found.shape in right for found in shapes)
                    and not REFERENCE.search(clause.text)
                    and len(after.shape) > (name != "weights")
                )
                if (is_attached and not ends_a_list) or is_its_entry:
                    return clause.line, after.shape
        return None

    def _is_given_elsewhere(self, name: str, side: Side, own_side: list[Clause]) -> bool:
        about = [s for clause in own_side for s in sentences(clause.text) if _is_about(name, s)]
        if side == "out" and self.function == "merge_closest":
            text = " ".join(clause.text for clause in self.outputs)
            in_shared = {found.shape for row in self._shared_shapes(name) for found in shapes_in(row.text)}
            if about and self._expected(name, side)[0] in in_shared:
                return True
            says_fewer = re.search(r"(?i)M ?- ?1|one (fewer|less)|(shorter|smaller|reduced) by one", text)
            states_shapes = any(len(found.shape) > 1 for found in shapes_in(text))
            refers = REFERENCE.search(text) or self._shared_shapes(name)
            return bool(about and says_fewer and refers and not states_shapes)
        if any(map(REFERENCE.search, about)) or self._is_covered_by_blanket(name, own_side):
            return True
        return bool(self._shared_shapes(name)) and (bool(about) if side == "out" else not self._omits(name))

    def _omits(self, name: str) -> bool:
        """It lists its arguments, and this one is neither among them nor in its signature."""
        lists_some = any(ANY_NAME.search(passage.text) for passage in self.spec.written("inputs"))
        lists = self.spec.written("inputs", "signature", "interface")
        return lists_some and not any(_is_about(name, passage.text) for passage in lists)

    def _is_covered_by_blanket(self, name: str, own_side: list[Clause]) -> bool:
        """`Same arguments as e_step` names no argument, and covers all of e_step's."""
        for sentence in (
            s for clause in own_side for s in re.split(r"[.;] |,? (?:plus|and also) |, and ", clause.text)
        ):
            if not REFERENCE.search(sentence) or ANY_NAME.search(sentence) or shapes_in(sentence):
                continue
            others = [other for other in NAME.findall(sentence) if other != self.function]
            covered = {item for other in others for item in (*ARGUMENTS[other], *RETURNS.get(other, ()))}
            is_about_arguments = re.search(r"(?i)argument|\bargs|input|shapes|table|notation", sentence)
            is_bare = len(sentence) < 25 and re.match(
                r"(?i)(the )?(same|as|see|identical|like|exactly)", sentence
            )
            if name in covered or (
                not others and name in ("Y", *MIXTURE) and (is_about_arguments or is_bare)
            ):
                return True
        return False

    def _shared_shapes(self, name: str) -> list[Passage]:
        rows = (p for p in self.spec.shared if not p.is_placeholder and MENTIONS[name].search(p.text))
        return [row for row in rows if shapes_in(row.text)]

    def _wrong_shared_shape(self, name: str) -> Gap | None:
        """A wrong row of a shared table is charged once, to the first function that it serves."""
        first = next(f for f in FUNCTIONS if name in (*ARGUMENTS[f], *RETURNS.get(f, ())))
        rows = self._shared_shapes(name) if first == self.function else []
        if not rows or any(
            f.shape in self._expected(name, "in") for row in rows for f in shapes_in(row.text)
        ):
            return None
        return Gap(
            line=rows[0].line,
            text=f"Give the shape of {name} as {show(SHAPES[name])} in the shared notation.",
        )


def _mentioning(name: str, among: list[Clause]) -> list[Clause]:
    return [clause for clause in among if MENTIONS[name].search(clause.text)]


def _is_about(name: str, text: str) -> bool:
    return bool(MENTIONS[name].search(text) or (name in MIXTURE and ALL_PARAMETERS.search(text)))


def _hints_at_shape(name: str, clause: Clause) -> bool:
    """The words beside the name may give a shape in a way that the validator does not know."""
    text = clause.text
    for found in reversed(shapes_in(text)):
        text = f"{text[: found.start]};{text[found.end :]}"
    parts = [part for part in re.split(r"[;.]", text) if MENTIONS[name].search(part)]
    return any(
        UNKNOWN_SHAPE.search(part)
        or re.search(r"\b(shapes|sizes|dimensions)\b", part)
        or (name == "weights" and re.search(r"\bM\b(?! ?>)", part))
        for part in parts
    )
