def e_step(Y, weights, means, covariances):
    """
    WHAT: equation (6), the probability of each source given each point.
          Done with logs so far-off points are safe.
    IN:   Y (N, p) points
          weights (M,) source priors
          means (M, p) source centers
          covariances (M, p, p) source covariances
    OUT:  P (N, M) source posteriors
    INVARIANTS:
          assert np.allclose(P.sum(axis=1), 1)
          assert (P >= 0).all()
    """
    ...


def m_step(Y, P):
    """
    WHAT: equations (7) and (8), weighted re-estimation of every source,
          with 1e-6 * I added to its covariance.
    IN:   Y (N, p) points
          P (N, M) source posteriors
    OUT:  weights (M,) new priors
          means (M, p) new centers
          covariances (M, p, p) new covariances
    INVARIANTS:
          assert np.isclose(weights.sum(), 1)
          assert np.allclose(covariances, covariances.transpose(0, 2, 1))
          assert (np.linalg.eigvalsh(covariances) > 0).all()
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """
    WHAT: equation (3), by logsumexp across sources.
    IN:   Y (N, p) points
          weights (M,) source priors
          means (M, p) source centers
          covariances (M, p, p) source covariances
    OUT:  ll (float) log likelihood of the points
    INVARIANTS:
          assert np.isfinite(ll)
          reversing the order of the sources gives the same ll
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """
    WHAT: equations (6)-(8) in a for loop, with equation (3) after each turn.
    IN:   Y (N, p) points
          weights (M,) priors going in
          means (M, p) centers going in
          covariances (M, p, p) covariances going in
          num_iterations (int) turns of the loop
    OUT:  weights (M,) priors coming out
          means (M, p) centers coming out
          covariances (M, p, p) covariances coming out
          lls (list of floats) log likelihood by turn
    INVARIANTS:
          assert len(lls) == num_iterations
          assert (np.diff(lls) > -1e-6).all()   # nondecreasing, up to rounding
    """
    ...


def mdl(Y, weights, means, covariances):
    """
    WHAT: equation (12), with the free parameters counted by equation (13).
    IN:   Y (N, p) points
          weights (M,) source priors
          means (M, p) source centers
          covariances (M, p, p) source covariances
    OUT:  score (float) description length
    INVARIANTS:
          assert score >= -log_likelihood(Y, weights, means, covariances)
          assert np.isfinite(score)
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """
    WHAT: equation (14) picks two sources, equations (15) and (16) blend them.
    IN:   Y (N, p) points
          weights (M,) source priors, M >= 2
          means (M, p) source centers
          covariances (M, p, p) source covariances
    OUT:  w2 (M-1,) priors after blending
          mu2 (M-1, p) centers after blending
          R2 (M-1, p, p) covariances after blending
    INVARIANTS:
          assert np.isclose(w2.sum(), 1)
          assert np.allclose(w2 @ mu2, weights @ means)   # mean is preserved
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """
    WHAT: run_em, equation (12), then equations (14)-(16), counting M down
          to 1. Opens with flat priors and identity covariances.
    IN:   Y (N, p) points
          max_order (int) opening number of sources
          initial_means (max_order, p) opening centers
          num_iterations (int) EM turns per M
    OUT:  scores (dict, M -> float) description length of each fit
          fits (dict, M -> tuple) its weights (M,), means (M, p), covariances (M, p, p)
          trace (list of floats) description length after each turn and blend
    INVARIANTS:
          assert set(scores) == set(fits) == set(range(1, max_order + 1))
          assert all(np.isclose(scores[M], mdl(Y, *fits[M])) for M in fits)
    """
    ...
