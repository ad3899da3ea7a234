from .api import e_step, estimate_order, log_likelihood, m_step, mdl, merge_closest, run_em

__all__ = ["e_step", "m_step", "log_likelihood", "run_em", "mdl", "merge_closest", "estimate_order"]
