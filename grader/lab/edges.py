"""The checks with unusual inputs, where a fault may show and nowhere else."""

from grader.judging.key import Case


def has_far_points(case: Case) -> bool:
    return case.check.endswith((".far_points", ".rows_sum_to_one"))


def has_tiny_variances(case: Case) -> bool:
    """Such a check looks at the covariances alone."""
    return case.check.endswith((".ridge", ".single_point"))


def is_edge(case: Case) -> bool:
    leaves_the_plane = case.check.endswith((".dimensions", ".two_routes"))
    return leaves_the_plane or has_far_points(case) or has_tiny_variances(case)
