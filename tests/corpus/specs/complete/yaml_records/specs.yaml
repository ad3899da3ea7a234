# Lab 6 specifications
e_step:
  description: Posterior over components for every sample, equation (6), in the log domain.
  inputs:
    Y: "(N, p) observed samples"
    weights: "(M,) component priors"
    means: "(M, p) component centers"
    covariances: "(M, p, p) component covariance matrices"
  outputs:
    P: "(N, M) posterior probabilities"
  invariants:
    - each row of P sums to 1
    - entries are finite and within [0, 1]

m_step:
  description: New parameters from the expected statistics, equations (7) and (8), with 1e-6 I added to covariances.
  inputs:
    Y: "(N, p) observed samples"
    P: "(N, M) posterior probabilities"
  outputs:
    weights: "(M,) updated priors"
    means: "(M, p) updated centers"
    covariances: "(M, p, p) updated covariance matrices"
  invariants:
    - weights sum to 1
    - covariances are symmetric positive definite

log_likelihood:
  description: Log density of the data set under the mixture, equation (3), by log-sum-exp.
  inputs:
    Y: "(N, p) observed samples"
    weights: "(M,) component priors"
    means: "(M, p) component centers"
    covariances: "(M, p, p) component covariance matrices"
  outputs:
    value: "float, summed log density"
  invariants:
    - finite
    - splitting a component into two identical halves leaves it unchanged

run_em:
  description: Fixed-length EM run made of equations (6), (7), (8).
  inputs:
    Y: "(N, p) observed samples"
    weights: "(M,) starting priors"
    means: "(M, p) starting centers"
    covariances: "(M, p, p) starting covariance matrices"
    num_iterations: "int, length of the run"
  outputs:
    weights: "(M,) fitted priors"
    means: "(M, p) fitted centers"
    covariances: "(M, p, p) fitted covariance matrices"
    history: "list of num_iterations + 1 floats, log likelihood along the run"
  invariants:
    - history is nondecreasing up to rounding

mdl:
  description: Negative log likelihood plus a size penalty, equations (12) and (13).
  inputs:
    Y: "(N, p) observed samples"
    weights: "(M,) component priors"
    means: "(M, p) component centers"
    covariances: "(M, p, p) component covariance matrices"
  outputs:
    value: "float, description length"
  invariants:
    - finite
    - the penalty part is fixed once N, p and M are fixed

merge_closest:
  description: Combine the pair with the lowest equation (14) distance, using equations (15) and (16).
  inputs:
    Y: "(N, p) observed samples"
    weights: "(M,) component priors"
    means: "(M, p) component centers"
    covariances: "(M, p, p) component covariance matrices"
  outputs:
    weights: "(M-1,) priors after combining"
    means: "(M-1, p) centers after combining"
    covariances: "(M-1, p, p) covariance matrices after combining"
  invariants:
    - weights sum to 1
    - all other components are unchanged

estimate_order:
  description: From equal priors and identity covariances, run EM, apply equation (12) and merge by equations (14)-(16) until order 1 is done.
  inputs:
    Y: "(N, p) observed samples"
    max_order: "int, starting number of components"
    initial_means: "(max_order, p) starting centers"
    num_iterations: "int, EM iterations per order"
  outputs:
    mdl_values: "dict of floats, final MDL for each M"
    parameters: "dict of tuples, weights (M,), means (M, p), covariances (M, p, p) for each M"
    trace: "list of floats, MDL after each iteration and merge"
  invariants:
    - every order is visited exactly once
    - MDL does not increase during EM at one order, up to rounding
