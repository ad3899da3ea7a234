lab: 6
contracts:
  - name: e_step
    does: turn priors and Gaussian densities into posterior memberships
    equations: [6]
    in:
      Y: {shape: [N, p], is: measurements}
      weights: {shape: [M], is: priors}
      means: {shape: [M, p], is: centroids}
      covariances: {shape: [M, p, p], is: cluster covariances}
    out:
      P: {shape: [N, M], is: membership probabilities}
    guarantees: [each row of P sums to 1, P is nonnegative]
  - name: m_step
    does: build expected statistics and re-estimate the mixture, with 1e-6 I added to covariances
    equations: [7, 8]
    in:
      Y: {shape: [N, p], is: measurements}
      P: {shape: [N, M], is: memberships from e_step}
    out:
      weights: {shape: [M], is: next priors}
      means: {shape: [M, p], is: next centroids}
      covariances: {shape: [M, p, p], is: next covariances}
    guarantees: [weights sum to 1, covariances are symmetric positive definite]
  - name: log_likelihood
    does: sum the log mixture density over the measurements
    equations: [3]
    in:
      Y: {shape: [N, p], is: measurements}
      weights: {shape: [M], is: priors}
      means: {shape: [M, p], is: centroids}
      covariances: {shape: [M, p, p], is: cluster covariances}
    out:
      value: {type: float, is: log likelihood}
    guarantees: [value is finite, value is unchanged by permuting clusters]
  - name: run_em
    does: apply e_step then m_step repeatedly while recording the log likelihood
    equations: [3, 6, 7, 8]
    in:
      Y: {shape: [N, p], is: measurements}
      weights: {shape: [M], is: first priors}
      means: {shape: [M, p], is: first centroids}
      covariances: {shape: [M, p, p], is: first covariances}
      num_iterations: {type: int, is: repeat count}
    out:
      weights: {shape: [M], is: last priors}
      means: {shape: [M, p], is: last centroids}
      covariances: {shape: [M, p, p], is: last covariances}
      record: {type: list of float, length: num_iterations + 1, is: log likelihoods}
    guarantees: [record is nondecreasing up to rounding, last priors sum to 1]
  - name: mdl
    does: add the parameter-count penalty to the negative log likelihood
    equations: [12, 13]
    in:
      Y: {shape: [N, p], is: measurements}
      weights: {shape: [M], is: priors}
      means: {shape: [M, p], is: centroids}
      covariances: {shape: [M, p, p], is: cluster covariances}
    out:
      value: {type: float, is: description length}
    guarantees: [value is at least the negative log likelihood, penalty grows with M]
  - name: merge_closest
    does: replace the two least distant clusters by their moment-matched union
    equations: [14, 15, 16]
    in:
      Y: {shape: [N, p], is: measurements}
      weights: {shape: [M], is: priors}
      means: {shape: [M, p], is: centroids}
      covariances: {shape: [M, p, p], is: cluster covariances}
    out:
      weights: {shape: [M-1], is: merged priors}
      means: {shape: [M-1, p], is: merged centroids}
      covariances: {shape: [M-1, p, p], is: merged covariances}
    guarantees: [merged priors sum to 1, mixture mean is preserved]
  - name: estimate_order
    does: run EM, record MDL and merge at each order from max_order down to 1, to find the order of least MDL
    equations: [12, 13, 14, 15, 16]
    in:
      Y: {shape: [N, p], is: measurements}
      max_order: {type: int, is: biggest order}
      initial_means: {shape: [max_order, p], is: seed centroids}
      num_iterations: {type: int, is: EM repeats per order}
    out:
      mdls: {shape: [max_order], is: MDL of each order}
      fits: {type: list, shapes: [[M], [M, p], [M, p, p]], is: weights means covariances of each order}
      trace: {shape: [max_order, num_iterations], is: MDL after each repeat}
    guarantees: [one fit per order, trace is nonincreasing within an order]
