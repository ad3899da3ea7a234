"""What the names of a result's fields suggest. Names only choose among candidates, and prove nothing."""

import re
from enum import Enum, auto

MDL = r"mdl|penali[sz]ed|description_?len|code_?len"
NOT_FINAL = r"start|init|before|merg|delta|diff|gain|drop|gap|rel|bits|per_sample|penalty|term"
EXTRA = r"lik|(\b|_)n?llh?s?(\b|_)|log_?[lp]|cost|pen|dist|time|sec|elapsed|bic|aic|weight|mean|cov|improve"
ORDER = r"[mk]s?|(model_|all_)?orders?|[mk]_?(values|vals|list)|n(um)?_(components|clusters)"
ALL_ORDERS = r"orders|ms|m_values"
CHOSEN_ORDER = r"(best|opt(imal)?|chosen|selected|estimated)_?(m|k|order)|(m|k|order)_?(hat|best|opt|star)"
COUNTER = r"stage|step|run|round|iter|level|rank|index"
OTHER_FORM = r"chol|prec|log_?(w|pi)|logit|factor|inv|tril"  # of weights or covariances


class Named(Enum):
    """What the innermost telling name above some numbers says that they are."""

    MDL = auto()
    EXTRA = auto()
    UNKNOWN = auto()
    NAMELESS = auto()


def named_as(names: list[str]) -> Named:
    for name in reversed(names):
        if mentions(name, NOT_FINAL):
            return Named.EXTRA
        if mentions(name, MDL):
            return Named.MDL
        if mentions(name, EXTRA):
            return Named.EXTRA
    return Named.UNKNOWN if names else Named.NAMELESS


def mentions(name: object, pattern: str) -> bool:
    return bool(re.search(pattern, str(name).lower()))


def is_called(name: object, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, str(name).lower()))
