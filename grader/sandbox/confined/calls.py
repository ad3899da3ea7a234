"""A call of a student's function, as the judge asks for it and as the function takes it."""

from __future__ import annotations

import inspect
from typing import Any, NamedTuple


class Call(NamedTuple):
    function: str
    arguments: Any
    form: str  # "numpy", or the torch dtype in which to pass the arrays
    output_bytes: int  # how much it may print
    result_bytes: int
    stand_ins: Any = None  # source text, and by function, the name in it of the one that replaces it


class Keywords(NamedTuple):
    """How to call a function that takes some of its arguments by keyword only."""

    positional: int  # how many arguments go by position
    names: list[str]  # for those after them

    def names_for(self, count: int) -> list[str]:
        """The keywords in a call with this many arguments. With too many, the call is left to fail."""
        by_keyword = count - self.positional
        return self.names[:by_keyword] if 0 < by_keyword <= len(self.names) else []


NO_KEYWORDS = Keywords(0, [])


def keywords_of(function: Any, usual_names: list[str]) -> Keywords:
    """A keyword with the usual name gets that argument. The others take what is left, required ones first."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except Exception:
        return NO_KEYWORDS
    keyword_only = [parameter for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY]
    if not keyword_only or any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters):
        return NO_KEYWORDS
    required_first = sorted(keyword_only, key=lambda parameter: parameter.default is not parameter.empty)
    own_names = [parameter.name for parameter in required_first]
    spare = [name for name in own_names if name not in usual_names]

    positional = len([parameter for parameter in parameters if parameter.kind < parameter.VAR_POSITIONAL])
    for index, name in enumerate(usual_names):
        if name in own_names:
            positional = min(positional, index)
    names = []
    for name in usual_names[positional:]:
        if name in own_names:
            names.append(name)
        elif spare:
            names.append(spare.pop(0))
    return Keywords(positional, names + spare)
