lab: 6
functions:
  e_step:
    description: Soft-assign every sample to the Gaussians with the posterior formula, Equation 6, evaluated in log space.
    inputs:
      Y: {shape: [N, p], meaning: sample matrix}
      weights: {shape: [M], meaning: mixture coefficients}
      means: {shape: [M, p], meaning: Gaussian locations}
      covariances: {shape: [M, p, p], meaning: Gaussian covariances}
    outputs:
      P: {shape: [N, M], meaning: posterior of each Gaussian per sample}
    invariants:
      - rows are normalized to 1
      - entries are finite and non-negative
  m_step:
    description: Build expected statistics (Equation 7), derive the parameter update (Equation 8), and apply a 1e-6 ridge to the covariances.
    inputs:
      Y: {shape: [N, p], meaning: sample matrix}
      P: {shape: [N, M], meaning: posteriors used as sample weights}
    outputs:
      weights: {shape: [M], meaning: re-estimated coefficients}
      means: {shape: [M, p], meaning: re-estimated locations}
      covariances: {shape: [M, p, p], meaning: re-estimated covariances}
    invariants:
      - coefficients form a probability vector
      - covariances are SPD
      - one-hot P reproduces per-class sample statistics, apart from the ridge
  log_likelihood:
    description: Report the data log likelihood defined by Equation 3, with a stable logsumexp across Gaussians.
    inputs:
      Y: {shape: [N, p], meaning: evaluation samples}
      weights: {shape: [M], meaning: coefficient per Gaussian}
      means: {shape: [M, p], meaning: location per Gaussian}
      covariances: {shape: [M, p, p], meaning: covariance per Gaussian}
    outputs:
      value: {shape: scalar, meaning: summed log density}
    invariants:
      - finite for valid parameters
      - additive over disjoint subsets of the samples
  run_em:
    description: Maximize the log likelihood (Equation 3) through num_iterations rounds of e_step (Equation 6) and m_step (Equations 7-8), tracking it as it goes.
    inputs:
      Y: {shape: [N, p], meaning: fitting samples}
      weights: {shape: [M], meaning: seed coefficients}
      means: {shape: [M, p], meaning: seed locations}
      covariances: {shape: [M, p, p], meaning: seed covariances}
      num_iterations: {shape: scalar int, meaning: round budget}
    outputs:
      weights: {shape: [M], meaning: coefficients after the last round}
      means: {shape: [M, p], meaning: locations after the last round}
      covariances: {shape: [M, p, p], meaning: covariances after the last round}
      log_likelihoods: {shape: [num_iterations + 1], meaning: seed value then one per round}
    invariants:
      - log_likelihoods is monotone non-decreasing to floating point accuracy
      - resulting coefficients sum to 1
  mdl:
    description: Apply the MDL criterion (Equation 12), cost plus complexity penalty, counting degrees of freedom by Equation 13.
    inputs:
      Y: {shape: [N, p], meaning: samples to encode}
      weights: {shape: [M], meaning: model coefficients}
      means: {shape: [M, p], meaning: model locations}
      covariances: {shape: [M, p, p], meaning: model covariances}
    outputs:
      value: {shape: scalar, meaning: criterion value}
    invariants:
      - value >= -log_likelihood
      - penalty term is constant for a given order and data size
  merge_closest:
    description: Lower the order by fusing the minimum-distance pair (Equation 14) through moment matching (Equations 15 and 16).
    inputs:
      Y: {shape: [N, p], meaning: samples that fix N in the distance}
      weights: {shape: [M], meaning: pre-fusion coefficients}
      means: {shape: [M, p], meaning: pre-fusion locations}
      covariances: {shape: [M, p, p], meaning: pre-fusion covariances}
    outputs:
      weights: {shape: [M-1], meaning: post-fusion coefficients}
      means: {shape: [M-1, p], meaning: post-fusion locations}
      covariances: {shape: [M-1, p, p], meaning: post-fusion covariances}
    invariants:
      - total coefficient mass stays 1
      - overall mixture mean and covariance are preserved
  estimate_order:
    description: Sweep M from max_order to 1 (uniform coefficients and identity covariances at first), with run_em, then mdl (Equation 12), then merge_closest (Equations 14-16) while M exceeds 1.
    inputs:
      Y: {shape: [N, p], meaning: full sample matrix}
      max_order: {shape: scalar int, meaning: top of the sweep}
      initial_means: {shape: [max_order, p], meaning: locations at the top of the sweep}
      num_iterations: {shape: scalar int, meaning: round budget per order}
    outputs:
      mdl_by_order: {shape: [max_order], meaning: criterion for orders 1 upward}
      params_by_order: {shape: "max_order tuples of [M], [M, p], [M, p, p]", meaning: "fitted coefficients, locations, covariances"}
      mdl_trace: {shape: [max_order, num_iterations + 1], meaning: criterion on entry and after every round}
    invariants:
      - a single finite score exists for every order
      - each score matches mdl recomputed from the stored tuple
