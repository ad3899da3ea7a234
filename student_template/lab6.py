"""Lab 6. Write a function's specification in specs.md, then its code here."""


def e_step(Y, weights, means, covariances):
    raise NotImplementedError


def m_step(Y, P):
    raise NotImplementedError


def log_likelihood(Y, weights, means, covariances):
    raise NotImplementedError


def run_em(Y, weights, means, covariances, num_iterations):
    raise NotImplementedError


def mdl(Y, weights, means, covariances):
    raise NotImplementedError


def merge_closest(Y, weights, means, covariances):
    raise NotImplementedError


def estimate_order(Y, max_order, initial_means, num_iterations):
    raise NotImplementedError
