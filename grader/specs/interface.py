"""Part 2 of a specification: the meaning and shape of every argument and return value."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.checks.lab import ARGUMENTS, FUNCTIONS, MIXTURE
from grader.specs.models import Gap, Passage, Specification
from grader.specs.sections import NAME
from grader.specs.shapes import Shape, shapes_in, show

SHAPES: dict[str, Shape] = {
    "Y": ("N", "p"),
    "P": ("N", "M"),
    "weights": ("M",),
    "means": ("M", "p"),
    "covariances": ("M", "p", "p"),
    "initial_means": ("M0", "p"),
}
RETURNS = {"e_step": ("P",), "m_step": MIXTURE, "run_em": MIXTURE, "merge_closest": MIXTURE}
MENTIONS = {
    "Y": r"\b[Yy]\b|\b[Dd]ata\b|\b[Ss]amples\b|[Oo]bservations",
    "P": r"\bP\b|[Pp]osterior|[Rr]esponsibilit|soft (assignment|label)|[Mm]embership",
    "weights": r"(?i)weights|priors|proportions|\bpi\b",
    "means": r"(?i)means|cent(er|re|roid)s|\bmus?\b",
    "covariances": r"(?i)covariance|\bcovs?\b|(?-i:\bR\b(?!\^))",
    "initial_means": r"(?i)initial_means|(start|initial|first)\w* (\w+ )?(means|cent(er|re)s)",
    "max_order": r"(?i)max_order|(largest|highest|maximum|starting|initial) (model )?(order|number)",
    "num_iterations": r"(?i)num_iter|n_iter|(number of|how many) (\w+ )?(iterations|passes|rounds|steps)|iteration count",
}
FILLER = r"(?i)\b(?:np|numpy|torch|(?:nd)?array|tensor|float\d*|of|with|shape|size|an?|is|and|matrix|int|integer|num_iterations|max_order|initial_means|weights|means|covariances)\b"
ALL_PARAMETERS = (
    r"(?i)\b(parameters?|params|theta|mixture|model|triple|three arrays|(same|those|these|all) three)\b"
)
REFERENCE = re.compile(
    r"(?i)\b(as|like) (in|for|above|before|under|described|defined|given|the input|on input|they|inputs?)\b|\bsame\b|\bsee\b(?! (eq|\(\d))"
    r"|\bidentical|\bditto|unchanged|\b(given|defined|described|listed) (under|in|for|above)|\bcf\b|\babove\b|match(es|ing)? (the|those)"
    r"|\b(from|of|by|with) (e_step|m_step|log_likelihood|run_em)|(shaped?s?|sized?s?) (like|as)|\b(e_step|m_step)'s|\busual\b"
)
GIVES = re.compile(
    r"(?i)\b(returns?|returning|(gives?|hands?|gets?|sends?|spits?) (\w+ )?(back|out)|outputs?|produces|yields|out comes?"
    r"|(the|its) (result|answer|return value)s?|comes? (back|out) (is|are|as)|what comes (back|out)|(you|I|we) (get|obtain|receive)|it gives|delivers|reports)\b|->"
)
TAKES = re.compile(
    r"(?i)\b(takes|accepts|receives|expects|given|needs|inputs?|arguments?|pass(es)? (it|in)|give it|feed it)\b"
)
SCALAR = r"(?i)\bfloat(32|64)?\b|scalar|(single|one|a|real|plain|point|finite) (real |python )?(number|value)\b|\bdouble\b|\ba real\b|shape \(\)|0-d|in R\b(?!\^)"
CONTAINER = r"(?i)R\^|list|dict|array|tuple|sequence|vector|record|mapping|map\b|table|length|object|dataclass|keyed|entries"
COUNT = r"(?:num_iterations|n_iter\w*|num_iters?|iterations|\bT\b|\bK\b|\bI\b)"
EACH_ITERATION = r"(?i)(each|every|per|all)[ _-](\w+[ -]){0,2}(iter|pass|round|step|update|loop|repeat|sweep|cycle|alternation)"


class Clause(NamedTuple):
    line: int
    text: str
    side: str  # in, out, both, or other: the purpose, the invariants or the signature


def sentences(text: str) -> list[str]:
    return re.split(
        r"(?<![Ee]q)(?<![Ee]qs)(?<![Ee]qn)(?<![Ee]qns)(?<!e\.g)(?<!i\.e)(?<!incl)(?<!\.)\. (?=\w)", text
    )


def _clauses(spec: Specification) -> Iterator[Clause]:
    """The text, cut wherever it turns from what goes in to what comes out."""
    side, role = "in", None
    for passage in spec.written():
        # "It returns:" also governs the list that follows it.
        if passage.role != role or passage.role not in ("prose", "interface"):
            side = {"inputs": "in", "outputs": "out", "prose": "in", "interface": "in"}.get(
                passage.role, "other"
            )
        role = passage.role
        if role == "interface" and re.match(r"(?i)(returns?|outputs?|out)\b", passage.text):
            side = "out"
        for sentence in (
            sentences(passage.text)
            if role in ("prose", "interface", "purpose", "signature")
            else [passage.text]
        ):
            gives, takes = GIVES.search(sentence), TAKES.search(sentence)
            if role in ("outputs", "invariants") or (
                role == "inputs" and not re.search(r"[.;] (It )?[Rr]eturns", sentence)
            ):
                yield Clause(passage.line, sentence, side)
            elif re.search(r"\b(is|are) returned", sentence):
                yield Clause(passage.line, sentence, side := "out")
            elif gives:
                later = TAKES.search(sentence, gives.end())
                yield Clause(
                    passage.line, sentence[: gives.start()], "in" if takes and role != "purpose" else side
                )
                yield Clause(
                    passage.line, sentence[gives.start() :], "both" if later and not takes else "out"
                )
                side = side if role in ("purpose", "signature") else "out"
            else:
                side = "in" if takes and role != "purpose" and not REFERENCE.search(sentence) else side
                yield Clause(passage.line, sentence, side)


class Interface:
    def __init__(self, spec: Specification) -> None:
        self.spec, self.function = spec, spec.function
        self.clauses = list(_clauses(spec))
        signatures = {passage.text for passage in spec.written("signature")}
        self.described = [
            c for c in self.clauses if not any(c.text and c.text in text for text in signatures)
        ]
        self.inputs = [clause for clause in self.described if clause.side in ("in", "both")]
        self.outputs = [clause for clause in self.described if clause.side in ("out", "both")]
        # A table with an in/out column, or a list headed "arguments and results", serves both sides.
        both = {p.line for p in spec.written("interface") if not GIVES.search(p.text)}
        if not any(clause.line in both or GIVES.search(clause.text) for clause in self.outputs):
            self.outputs += [clause for clause in self.inputs if clause.line in both]

    def gaps(self, history_has_start: bool | None) -> list[Gap]:
        gaps = [self._argument(name) for name in ARGUMENTS[self.function]]
        gaps += [self._array(name, "out") for name in RETURNS.get(self.function, ())]
        if self.function in ("log_likelihood", "mdl"):
            gaps.append(self._scalar_result())
        elif self.function == "run_em":
            gaps.append(self._history(history_has_start))
        elif self.function == "estimate_order":
            gaps += self._search_result()
        return [gap for gap in gaps if gap]

    def _line(self, side: str) -> int:
        return self.spec.line_of("inputs" if side == "in" else "outputs", "interface")

    def _argument(self, name: str) -> Gap | None:
        if name in SHAPES:
            return self._array(name, "in")
        listed = self.inputs if self.spec.written("inputs", "interface") else self.described
        if _mentioning(name, listed) or self._is_covered_by_blanket(name, self.inputs):
            return None
        if any(re.search(MENTIONS[name], passage.text) for passage in self.spec.shared) and not self._omits(
            name
        ):
            return None
        return Gap(line=self._line("in"), text=f"Add the argument {name}, with its type and meaning.")

    def _expected(self, name: str, side: str) -> list[Shape]:
        shape = SHAPES[name]
        if side == "out" and self.function == "merge_closest":
            return [("M-1", *shape[1:])]
        return [shape, ("M", "p")] if name == "initial_means" else [shape]

    def _array(self, name: str, side: str) -> Gap | None:
        expected = self._expected(name, side)
        what = f"the argument {name}" if side == "in" else f"the returned {name}"
        own_side = self.inputs if side == "in" else self.outputs
        if wrong := self._wrong_shape(name, side, own_side):
            return Gap(
                line=wrong[0], text=f"The shape of {what} is {show(expected[0])}, not {show(wrong[1])}."
            )
        # Where the same shape goes in and comes out, only the side that it is on tells which is meant.
        two_sided = self.function in ("run_em", "estimate_order") and name != "Y"
        pool = [c for c in self.clauses if c.side != "out" or side == "out" or not two_sided]
        pool = own_side if two_sided and (side == "out" or name == "initial_means" and self.inputs) else pool
        mentions = _mentioning(name, own_side)
        if name == "P" and self.function == "m_step" or name == "Y":
            pool = [clause for clause in pool if clause.side != "out" or not self.inputs]
        if any(found.shape in expected for clause in pool for found in shapes_in(clause.text)):
            return self._meaning(name, side)
        if self._is_given_elsewhere(name, side, own_side, mentions):
            return self._wrong_shared_shape(name)
        if not mentions:
            # With nothing at all recognised on this side, the fault may be the validator's.
            elsewhere = not own_side and any(
                re.search(rf"\b{name}\b", c.text) and (shapes_in(c.text) or REFERENCE.search(c.text))
                for c in self.described
                if c.side == "other"
            )
            vague = elsewhere or side == "out" and (not self._is_labelled() and bool(self.outputs))
            vague = vague or (
                side == "out"
                and any(
                    re.search(ALL_PARAMETERS, c.text) and re.search(r"shape|size", c.text) for c in own_side
                )
            )
            text = f"Add {what}, with its meaning and its shape {show(expected[0])}."
            return Gap(line=self._line(side), text=text, is_certain=not vague)
        text = f"Give the shape of {what}: {show(expected[0])}."
        return Gap(
            line=mentions[0].line, text=text, is_certain=not any(_hints_at_shape(name, c) for c in mentions)
        )

    def _is_labelled(self) -> bool:
        return bool(self.spec.written("inputs", "outputs", "interface"))

    def _meaning(self, name: str, side: str) -> Gap | None:
        """Only a list of arguments with no word of meaning at all is a certain gap."""
        if name != "Y" or self._shared_shapes(name) or not self.spec.written("inputs"):
            return None
        if any(re.search(r"[A-Za-z]{3}", re.sub(FILLER, "", clause.text)) for clause in self.inputs):
            return None
        return Gap(line=self._line(side), text="Say what each argument means, as well as its shape.")

    def _wrong_shape(self, name: str, side: str, clauses: list[Clause]) -> tuple[int, Shape] | None:
        right = self._expected(name, side)
        if self.function == "merge_closest" and (side == "in" or not self.spec.written("outputs")):
            right = right + self._expected(name, "out") + self._expected(name, "in")
        per_component = [("p",), ("p", "p")]
        for clause in clauses:
            shapes = [found for found in shapes_in(clause.text) if found.shape not in per_component]
            for match in re.finditer(rf"(?<![\w.])(?:new_|merged_)?{name}\b", clause.text):
                after = next((found for found in shapes if found.start >= match.end()), None)
                if not after or after.shape in right:
                    continue
                between, before = clause.text[match.end() : after.start], clause.text[: match.start()]
                in_a_list = re.search(r"\b(weights|means|Y)(,| and|, and) (the )?$", before)
                is_attached = (
                    re.fullmatch(r"\s?[:(-]?\s?((nd)?array )?((of|with) )?(shape )?", between)
                    and not in_a_list
                )
                is_defined_here = not before.strip() and not any(found.shape in right for found in shapes)
                others = any(re.search(rf"\b{other}\b", between) for other in SHAPES if other != name)
                if is_attached or (
                    is_defined_here
                    and not others
                    and not REFERENCE.search(clause.text)
                    and len(after.shape) > (name != "weights")
                ):
                    return clause.line, after.shape
        return None

    def _is_given_elsewhere(
        self, name: str, side: str, own_side: list[Clause], mentions: list[Clause]
    ) -> bool:
        collective = [c for c in own_side if name in MIXTURE and re.search(ALL_PARAMETERS, c.text)]
        about = [
            s
            for c in mentions + collective
            for s in sentences(c.text)
            if re.search(MENTIONS[name], s) or c in collective
        ]
        if side == "out" and self.function == "merge_closest":
            fewer = r"(?i)M ?- ?1|one (fewer|less)|(shorter|smaller|reduced) by one"
            says_fewer = any(re.search(fewer, clause.text) for clause in self.outputs)
            stated = any(len(found.shape) > 1 for clause in self.outputs for found in shapes_in(clause.text))
            referred = any(REFERENCE.search(clause.text) for clause in self.outputs) or self._shared_shapes(
                name
            )
            return bool(about and says_fewer and referred and not stated)
        if any(map(REFERENCE.search, about)) or self._is_covered_by_blanket(name, own_side):
            return True
        if self._shared_shapes(name):
            return bool(about) if side == "out" else not self._omits(name)
        return False

    def _omits(self, name: str) -> bool:
        """It lists its arguments, and this one is neither among them nor in its signature."""
        lists = self.spec.written("inputs")
        some = any(re.search(rf"\b{other}\b", p.text) for p in lists for other in ARGUMENTS[self.function])
        pattern = MENTIONS[name] + ("|" + ALL_PARAMETERS[4:] if name in MIXTURE else "")
        return some and not any(
            re.search(pattern, p.text) for p in lists + self.spec.written("signature", "interface")
        )

    def _is_covered_by_blanket(self, name: str, clauses: list[Clause]) -> bool:
        """`Same arguments as e_step` names no argument, and covers all of e_step's."""
        for sentence in (
            s for clause in clauses for s in re.split(r"[.;] |,? (?:plus|and also) ", clause.text)
        ):
            if REFERENCE.search(sentence) and not any(
                re.search(rf"\b{other}\b", sentence) for other in MENTIONS
            ):
                others = [other for other in NAME.findall(sentence) if other != self.function]
                covered = {item for other in others for item in (*ARGUMENTS[other], *RETURNS.get(other, ()))}
                is_blanket = re.search(
                    r"(?i)^(the )?(same|as|see|identical|like|exactly)|argument|\bargs|input|shapes", sentence
                )
                is_about_data = len(sentence) < 25 or re.search(
                    r"(?i)argument|\bargs|input|shapes|table|notation", sentence
                )
                if is_blanket and (
                    name in covered
                    or (not others and is_about_data and name in ("Y", *MIXTURE) and not shapes_in(sentence))
                ):
                    return True
        return False

    def _shared_shapes(self, name: str) -> list[tuple[Passage, list[Shape]]]:
        rows = [p for p in self.spec.shared if re.search(MENTIONS[name], p.text) and not p.is_placeholder]
        return [(p, [found.shape for found in shapes_in(p.text)]) for p in rows if shapes_in(p.text)]

    def _wrong_shared_shape(self, name: str) -> Gap | None:
        """A wrong row of a shared table is charged once, to the first function that it serves."""
        rows = self._shared_shapes(name)
        first = next(f for f in FUNCTIONS if name in (*ARGUMENTS[f], *RETURNS.get(f, ())))
        if (
            not rows
            or first != self.function
            or any(set(self._expected(name, "in")) & set(shapes) for _, shapes in rows)
        ):
            return None
        return Gap(
            line=rows[0][0].line,
            text=f"Give the shape of {name} as {show(SHAPES[name])} in the shared notation.",
        )

    def _scalar_result(self) -> Gap | None:
        arrays = [(c, f) for c in self.outputs for f in shapes_in(c.text) if self.spec.written("outputs")]
        if any(
            re.search(SCALAR, clause.text) for clause in self.clauses if not arrays or clause in self.outputs
        ):
            return None
        if arrays:
            return Gap(
                line=arrays[0][0].line,
                text=f"The result is one float, not an array {show(arrays[0][1].shape)}.",
            )
        if not self.outputs:
            return Gap(
                line=self._line("out"), text="Add the return value: what it means, and that it is one float."
            )
        return Gap(
            line=self.outputs[0].line,
            text="Say that the result is one float.",
            is_certain=self._is_labelled(),
        )

    def _history(self, code_has_start: bool | None) -> Gap | None:
        about = [
            c
            for c in self.outputs
            if re.search(r"(?i)list|hist|trace|likelihood|\blls?\b|log_?lik|\(3\)", c.text)
        ]
        if not about:
            return Gap(
                line=self._line("out"), text="Add the returned list of log likelihoods, with its length."
            )
        text = " ".join(
            clause.text for clause in self.described if clause.side != "in" or "length" in clause.text
        )
        with_start = re.search(
            rf"{COUNT}\)? ?(\+|plus) ?(1|one)\b|\b1 ?\+ ?{COUNT}|one more (\w+ )?than", text
        )
        without = re.search(
            rf"(length|len|size|list of|exactly|has|holds|\(|\[|history\) ?==?)[ :=]+(of |is )?{COUNT}(?! (times|iter|round|pass|EM|step))"
            rf"|[(\[]{COUNT},[)\]]|{COUNT} (floats|values|entries|numbers|elements|log|scalars)|: {COUNT} \|",
            text,
        )
        if not (with_start or without or re.search(EACH_ITERATION, " ".join(c.text for c in self.outputs))):
            certain = not any(re.search(rf"{COUNT}|{EACH_ITERATION[4:]}", c.text) for c in about)
            return Gap(
                line=about[0].line, text="Give the length of the list of log likelihoods.", is_certain=certain
            )
        mentions_start = any(
            re.search(r"(?i)(plus|and|after|preceded by) (one|the) [\w ]{0,20}(initial|start)", c.text)
            for c in about
        )
        claim = True if with_start else False if without and not mentions_start else None
        if claim is None or code_has_start in (None, claim):
            return None
        lengths = {True: "num_iterations + 1", False: "num_iterations"}
        text = f"This says that the history has {lengths[claim]} entries, but your run_em returns {lengths[not claim]}."
        return Gap(
            line=about[-1].line,
            text=text,
            is_certain=not (with_start and without and re.search(r"\bor\b", text)),
        )

    def _search_result(self) -> list[Gap]:
        text = " ".join(clause.text for clause in self.outputs)
        line = self.outputs[0].line if self.outputs else self._line("out")
        containers = len(
            re.findall(r"(?i)list|dict|array|tuple|sequence|vector|record|map|table|R\^|float", text)
        )
        if not text:
            certain = self._is_labelled() or not any(
                re.search(CONTAINER, c.text) and re.search(r"(?i)list|dict|record", c.text)
                for c in self.described
            )
            return [
                Gap(
                    line=line,
                    text="Add the return value: each order's MDL and parameters, and the per-iteration MDL.",
                    is_certain=certain,
                )
            ]
        if (
            containers >= 3
            and re.search(
                r"(?i)\b(after|each|every|per)\b.*\b(after|each|every|per|by)\b|\bby\b.*\bafter\b", text
            )
            and re.search(ALL_PARAMETERS + r"|weights|\(M", text)
        ):
            return []  # three described things, in the student's own words
        wanted = {
            "the MDL of each order": r"(?i)mdl|score|description length|\(12\)|criterion",
            "the parameters of each order": rf"{ALL_PARAMETERS}|weights|means|priors|param|\bfits?\b|models|theta|M ?[×x,] ?p",
            "the MDL after each iteration": rf"{EACH_ITERATION}|trace|curve|histor|trajector|D11|num_iterations|\bT\b|iter|after (each|every)",
            "the form of each result: its container, length or shape": rf"{CONTAINER}|\(M",
        }
        certain = bool(self.spec.written("outputs")) and containers < 3
        return [
            Gap(line=line, text=f"Add to the return value {what}.", is_certain=certain)
            for what, pattern in wanted.items()
            if not re.search(pattern, text)
        ]


def _mentioning(name: str, clauses: list[Clause]) -> list[Clause]:
    return [clause for clause in clauses if re.search(MENTIONS[name], clause.text)]


def _hints_at_shape(name: str, clause: Clause) -> bool:
    """The words beside the name may give a shape in a way that the validator does not know."""
    text = clause.text
    for found in reversed(shapes_in(text)):
        text = text[: found.start] + ";" + text[found.end :]
    parts = [part for part in re.split(r"[;.]", text) if re.search(MENTIONS[name], part)]
    return any(
        re.search(
            r"\(\w+, ?\w+[,)]|\(\w,\)|\b\w ?× ?\w\b|\b[A-Z] (x|by) \w\b|\b[NM]\b.*\bp\b|\bN\b.*\bM\b|\bcolumns?\b|\d+ ?[×x,] ?\d+",
            part,
        )
        or (name == "weights" and re.search(r"\bM\b(?! ?>)", part))
        for part in parts
    )
