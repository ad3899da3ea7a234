# Lab 6. N samples of dimension p, M components.
e_step:
  summary: Posterior label probabilities from Eq. 6, normalized in log space.
  inputs:
    Y: {shape: "(N, p)", meaning: measured vectors}
    weights: {shape: "(M,)", meaning: mixing fractions}
    means: {shape: "(M, p)", meaning: Gaussian centers}
    covariances: {shape: "(M, p, p)", meaning: Gaussian covariance matrices}
  outputs:
    P: {shape: "(N, M)", meaning: posterior of each label for each vector}
  invariants:
    - rows sum to 1
    - values stay within 0 and 1

m_step:
  summary: Parameter update from Eq. 7 and Eq. 8, with 1e-6 I added to covariances.
  inputs:
    Y: {shape: "(N, p)", meaning: measured vectors}
    P: {shape: "(N, M)", meaning: label posteriors}
  outputs:
    weights: {shape: "(M,)", meaning: new mixing fractions}
    means: {shape: "(M, p)", meaning: new centers}
    covariances: {shape: "(M, p, p)", meaning: new covariance matrices}
  invariants:
    - fractions sum to 1
    - covariances are symmetric positive definite

log_likelihood:
  summary: Mixture log likelihood from Eq. 3, using logsumexp.
  inputs:
    Y: {shape: "(N, p)", meaning: measured vectors}
    weights: {shape: "(M,)", meaning: mixing fractions}
    means: {shape: "(M, p)", meaning: Gaussian centers}
    covariances: {shape: "(M, p, p)", meaning: Gaussian covariance matrices}
  outputs:
    ll: {type: float, meaning: log likelihood summed over vectors}
  invariants:
    - finite, including for distant points
    - unaffected by component order

run_em:
  summary: Repeats Eq. 6, Eq. 7 and Eq. 8, and logs Eq. 3.
  inputs:
    Y: {shape: "(N, p)", meaning: measured vectors}
    weights: {shape: "(M,)", meaning: initial fractions}
    means: {shape: "(M, p)", meaning: initial centers}
    covariances: {shape: "(M, p, p)", meaning: initial covariance matrices}
    num_iterations: {type: int, meaning: number of repeats}
  outputs:
    weights: {shape: "(M,)", meaning: fitted fractions}
    means: {shape: "(M, p)", meaning: fitted centers}
    covariances: {shape: "(M, p, p)", meaning: fitted covariance matrices}
    log: {type: list of num_iterations floats, meaning: log likelihood after each repeat}
  invariants:
    - the logged values are nondecreasing within rounding

mdl:
  summary: Penalized cost from Eq. 12 and Eq. 13.
  inputs:
    Y: {shape: "(N, p)", meaning: measured vectors}
    weights: {shape: "(M,)", meaning: mixing fractions}
    means: {shape: "(M, p)", meaning: Gaussian centers}
    covariances: {shape: "(M, p, p)", meaning: Gaussian covariance matrices}
  outputs:
    score: {type: float, meaning: description length of the model}
  invariants:
    - never below the negative log likelihood

merge_closest:
  summary: Chooses a pair by Eq. 14 and combines it by Eq. 15 and Eq. 16.
  inputs:
    Y: {shape: "(N, p)", meaning: measured vectors}
    weights: {shape: "(M,)", meaning: mixing fractions}
    means: {shape: "(M, p)", meaning: Gaussian centers}
    covariances: {shape: "(M, p, p)", meaning: Gaussian covariance matrices}
  outputs:
    weights: {shape: "(M-1,)", meaning: fractions after the merge}
    means: {shape: "(M-1, p)", meaning: centers after the merge}
    covariances: {shape: "(M-1, p, p)", meaning: covariance matrices after the merge}
  invariants:
    - order drops by exactly one
    - fractions sum to 1

estimate_order:
  summary: >
    Starts at uniform fractions and identity covariances, then alternates run_em
    and merge_closest down to one component, saving Eq. 12 for every order.
  inputs:
    Y: {shape: "(N, p)", meaning: measured vectors}
    max_order: {type: int, meaning: highest order}
    initial_means: {shape: "(max_order, p)", meaning: centers for the highest order}
    num_iterations: {type: int, meaning: EM repeats per order}
  outputs:
    scores: {type: dict of floats keyed by M, meaning: final MDL per order}
    params: {shape: "dict of (M,), (M, p), (M, p, p)", meaning: fitted mixture per order}
    trace: {type: list of floats, meaning: MDL after each repeat and merge}
  invariants:
    - one score and one mixture for each order
    - at a fixed order the MDL never rises, rounding aside
