import numpy as np


def estimate_order(Y, max_order, initial_means, num_iterations):
    # ESTIMATE_ORDER  two record arrays: one row per order, one row per point of the curve
    from mdl import mdl
    from merge_closest import merge_closest
    from run_em import run_em

    S = np.zeros(max_order, dtype=[("M", int), ("mdl", float), ("llh", float), ("w", object), ("mu", object), ("Sigma", object)])
    curve = []
    w = np.ones(max_order) / max_order
    mu = initial_means
    Sigma = np.tile(np.eye(np.size(Y, 1)), (max_order, 1, 1))
    for K in range(max_order, 0, -1):
        w, mu, Sigma, llh = run_em(Y, w, mu, Sigma, num_iterations)
        val = mdl(Y, w, mu, Sigma)
        S[K - 1] = (K, val, llh[-1], w, mu, Sigma)
        t0 = (max_order - K) * num_iterations
        curve.extend((t0 + t, K, val + llh[-1] - v) for t, v in enumerate(llh))
        if K > 1:
            w, mu, Sigma = merge_closest(Y, w, mu, Sigma)
    return S.view(np.recarray), np.array(curve, dtype=[("t", int), ("M", int), ("mdl", float)])
