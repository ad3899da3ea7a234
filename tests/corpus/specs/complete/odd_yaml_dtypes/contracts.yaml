# design-by-contract, as we did it at my old job
# dims: n = samples, d = features (handout p), k = components (handout M)
contracts:
  - fn: mdl
    brief: minimum description length of a fitted mixture
    implements: [eq12, eq13]
    accepts: {Y: "f64[n,d]", weights: "f64[k]", means: "f64[k,d]", covariances: "f64[k,d,d]"}
    yields: {length: f64 scalar}
    ensures:
      - length + log_likelihood == 0.5 * L(k) * ln(n*d)
  - fn: e_step
    brief: posterior over the hidden label of every sample
    implements: [eq6]
    accepts: {Y: "f64[n,d]", weights: "f64[k]", means: "f64[k,d]", covariances: "f64[k,d,d]"}
    yields: {P: "f64[n,k]"}
    ensures:
      - all(P >= 0)
      - allclose(P.sum(axis=1), 1)
  - fn: estimate_order
    brief: descend k = max_order..1 with EM, MDL scoring and a merge, to select k
    implements: [eq12, eq14, eq15, eq16]
    accepts: {Y: "f64[n,d]", max_order: int, initial_means: "f64[max_order,d]", num_iterations: int}
    yields:
      score: f64[max_order]
      fits: per k, (f64[k], f64[k,d], f64[k,d,d])
      progress: f64[max_order, num_iterations] of MDL values
    ensures:
      - len(fits) == max_order
      - all(diff(progress, axis=1) <= tol)
  - fn: log_likelihood
    brief: data log likelihood with the labels marginalised out
    implements: [eq3]
    accepts: {Y: "f64[n,d]", weights: "f64[k]", means: "f64[k,d]", covariances: "f64[k,d,d]"}
    yields: {ll: f64 scalar}
    ensures:
      - isfinite(ll)
      - k == 1 implies ll == sum(gaussian_logpdf(Y))
  - fn: m_step
    brief: parameter refit from expected sufficient statistics, 1e-6*I jitter on covariances
    implements: [eq7, eq8]
    accepts: {Y: "f64[n,d]", P: "f64[n,k]"}
    yields: {weights: "f64[k]", means: "f64[k,d]", covariances: "f64[k,d,d]"}
    ensures:
      - isclose(sum(weights), 1)
      - each covariance equals its transpose and Cholesky succeeds on it
  - fn: merge_closest
    brief: moment-matched merge of the minimum-distance component pair
    implements: [eq14, eq15, eq16]
    accepts: {Y: "f64[n,d]", weights: "f64[k]", means: "f64[k,d]", covariances: "f64[k,d,d]"}
    yields: {weights: "f64[k-1]", means: "f64[k-1,d]", covariances: "f64[k-1,d,d]"}
    ensures:
      - sum(weights) == sum(old(weights)) == 1
      - weights @ means == old(weights @ means)
  - fn: run_em
    brief: driver, num_iterations x (e_step; m_step), recording the log likelihood
    implements: [eq6, eq7, eq8, eq3]
    accepts: {Y: "f64[n,d]", weights: "f64[k]", means: "f64[k,d]", covariances: "f64[k,d,d]", num_iterations: int}
    yields: {weights: "f64[k]", means: "f64[k,d]", covariances: "f64[k,d,d]", record: "list[num_iterations+1]"}
    ensures:
      - all(diff(record) >= -tol)
