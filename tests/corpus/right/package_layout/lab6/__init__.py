from .em import e_step, log_likelihood, m_step, run_em
from .order import estimate_order, mdl, merge_closest

__all__ = ["e_step", "m_step", "log_likelihood", "run_em", "mdl", "merge_closest", "estimate_order"]
