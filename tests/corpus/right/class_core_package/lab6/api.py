"""The seven required functions, as thin wrappers."""
import numpy as np

from .model import Mixture, SearchLog


def e_step(Y, weights, means, covariances):
    return Mixture.from_arrays(weights, means, covariances).posteriors(Y)


def m_step(Y, P):
    return Mixture.from_posteriors(Y, P).arrays()


def log_likelihood(Y, weights, means, covariances):
    return Mixture.from_arrays(weights, means, covariances).log_likelihood(Y)


def run_em(Y, weights, means, covariances, num_iterations):
    start = Mixture.from_arrays(weights, means, covariances)
    path = [start, *start.iterate(Y, num_iterations)]
    return (*path[-1].arrays(), [model.log_likelihood(Y) for model in path])


def mdl(Y, weights, means, covariances):
    return Mixture.from_arrays(weights, means, covariances).description_length(Y)


def merge_closest(Y, weights, means, covariances):
    return Mixture.from_arrays(weights, means, covariances).reduced(len(Y)).arrays()


def estimate_order(Y, max_order, initial_means, num_iterations):
    model = Mixture.from_arrays([1 / max_order] * max_order, initial_means, [np.eye(Y.shape[1])] * max_order)
    log = SearchLog()
    for M in range(max_order, 0, -1):
        path = list(model.iterate(Y, num_iterations))
        model = path[-1]
        log.iteration_mdl[M] = [step.description_length(Y) for step in path]
        log.mdl[M] = model.description_length(Y)
        log.parameters[M] = model.arrays()
        if M > 1:
            model = model.reduced(len(Y))
            log.merge_mdl.append(model.description_length(Y))
    return log
