e_step:
  purpose: Turn the present parameter estimate into posterior label probabilities (Eq. 6).
  inputs:
    Y: "(N, p) measured vectors"
    weights: "(M,) prior mass per component"
    means: "(M, p) mean per component"
    covariances: "(M, p, p) covariance per component"
  outputs:
    P: "(N, M) posterior label probabilities"
  invariants:
    - rows are normalized to 1
    - values stay between 0 and 1
m_step:
  purpose: Maximization update. Builds N_bar, b_bar, S_bar (Eq. 7) and derives the next estimate from them (Eq. 8), regularized by 1e-6 I.
  inputs:
    Y: "(N, p) measured vectors"
    P: "(N, M) label posteriors"
  outputs:
    weights: "(M,) next prior masses"
    means: "(M, p) next mean vectors"
    covariances: "(M, p, p) next covariance matrices"
  invariants:
    - prior masses are >= 0 with unit sum
    - all covariance matrices admit a Cholesky factorization
log_likelihood:
  purpose: Report the objective that EM climbs, the incomplete-data log likelihood (Eq. 3).
  inputs:
    Y: "(N, p) vectors under evaluation"
    weights: "(M,) prior masses"
    means: "(M, p) mean vectors"
    covariances: "(M, p, p) covariance matrices"
  outputs:
    value: "float, the objective at these parameters"
  invariants:
    - finite when the covariances are positive definite
    - additive over disjoint subsets of the rows
run_em:
  purpose: Chain expectation (Eq. 6) and maximization (Eqs. 7-8) for a set number of cycles while monitoring the log likelihood (Eq. 3).
  inputs:
    Y: "(N, p) vectors to be modeled"
    weights: "(M,) prior masses at cycle zero"
    means: "(M, p) mean vectors at cycle zero"
    covariances: "(M, p, p) covariance matrices at cycle zero"
    num_iterations: "int, cycles to execute"
  outputs:
    weights: "(M,) trained prior masses"
    means: "(M, p) trained mean vectors"
    covariances: "(M, p, p) trained covariance matrices"
    log_likelihoods: "list of num_iterations + 1 floats, the objective from cycle zero onward"
  invariants:
    - log_likelihoods is monotonically non-decreasing within float tolerance
    - trained prior masses have unit sum
mdl:
  purpose: Trade goodness of fit against complexity through the MDL criterion (Eq. 12) and its parameter count (Eq. 13).
  inputs:
    Y: "(N, p) vectors the fit is judged on"
    weights: "(M,) prior masses of the fit"
    means: "(M, p) mean vectors of the fit"
    covariances: "(M, p, p) covariance matrices of the fit"
  outputs:
    value: "float, the criterion"
  invariants:
    - the penalty portion is nonnegative and grows with M
    - independent of component ordering
merge_closest:
  purpose: Lower the order by pooling the cheapest pair (Eq. 14) into a moment-matched Gaussian (Eqs. 15-16).
  inputs:
    Y: "(N, p) vectors, read for the sample size"
    weights: "(M,) unpooled prior masses"
    means: "(M, p) unpooled mean vectors"
    covariances: "(M, p, p) unpooled covariance matrices"
  outputs:
    weights: "(M-1,) pooled prior masses"
    means: "(M-1, p) pooled mean vectors"
    covariances: "(M-1, p, p) pooled covariance matrices"
  invariants:
    - total prior mass is conserved
    - the pooled covariance is symmetric and positive definite
estimate_order:
  purpose: Agglomerative order selection. From the top order down to one, train with EM, evaluate MDL (Eq. 12), then pool a pair (Eqs. 14-16) to seed the next order.
  inputs:
    Y: "(N, p) vectors of unknown order"
    max_order: "int, the top order"
    initial_means: "(max_order, p) seeds at the top order"
    num_iterations: "int, cycles granted to each order"
  outputs:
    mdl_by_order: "dict of max_order floats, the criterion keyed by M"
    params_by_order: "dict keyed by M of trained weights (M,), means (M, p), covariances (M, p, p)"
    mdl_history: "list of floats, the criterion at each cycle and each pooling"
  invariants:
    - no order between 1 and max_order is skipped
    - all criterion values are finite
