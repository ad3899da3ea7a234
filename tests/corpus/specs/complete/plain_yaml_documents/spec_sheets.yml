function: e_step(Y, weights, means, covariances)
part1_what: |
  Applies Bayes' theorem, handout eq 6, to say which subpopulation each example
  probably belongs to. Exponentiate only after removing the largest log term.
part2_io: |
  Y (N, p) holds the examples. weights (M,) holds subpopulation priors, means
  (M, p) their averages and covariances (M, p, p) their covariance matrices.
  The returned P (N, M) holds the posteriors.
part3_invariants: |
  Summing P along axis 1 gives ones. Nothing in P is under 0 or over 1.
---
function: m_step(Y, P)
part1_what: |
  Treats posteriors as fractional labels, collects the statistics in handout eq 7
  and re-derives theta with eq 8. Covariance diagonals gain 1e-6.
part2_io: |
  Y (N, p) holds the examples and P (N, M) the fractional labels. Returned are
  the re-derived priors weights (M,), averages means (M, p) and
  covariance matrices covariances (M, p, p).
part3_invariants: |
  Summing the priors gives one. Transposing a covariance changes nothing, and its
  eigenvalues are all above zero.
---
function: log_likelihood(Y, weights, means, covariances)
part1_what: |
  Quantifies fit as the summed log mixture density, handout eq 3.
part2_io: |
  Y (N, p) holds the examples to judge. The mixture is given by priors weights
  (M,), averages means (M, p), and covariances (M, p, p). The returned float is
  its log likelihood.
part3_invariants: |
  Extreme examples leave it finite. Subpopulation order is irrelevant to it.
---
function: run_em(Y, weights, means, covariances, num_iterations)
part1_what: |
  Refines theta step by step, where a step is handout eq 6 then eqs 7 and 8.
  The value of eq 3 is collected at step zero and every later step.
part2_io: |
  Y (N, p) holds the examples, and weights (M,), means (M, p), covariances
  (M, p, p) hold theta at step zero. The int num_iterations is the step count.
  Returned are refined weights, means and covariances with matching shapes, and
  the num_iterations + 1 collected log likelihoods in a list.
part3_invariants: |
  Later log likelihoods are at least as high as earlier ones, to within rounding.
---
function: mdl(Y, weights, means, covariances)
part1_what: |
  Makes different orders comparable by charging the negative log likelihood extra
  for model size, handout eq 12, with size measured by eq 13.
part2_io: |
  Y (N, p) holds the examples. The theta to charge is priors weights (M,),
  averages means (M, p), and covariances (M, p, p). The returned float is its MDL.
part3_invariants: |
  The extra charge is never negative and ignores the actual values in theta.
---
function: merge_closest(Y, weights, means, covariances)
part1_what: |
  Ranks subpopulation pairs with handout eq 14 and consolidates the nearest
  according to eqs 15 and 16.
part2_io: |
  Y (N, p) holds the examples, whose number is used. The theta to consolidate is
  weights (M,), means (M, p), covariances (M, p, p). Returned is the consolidated
  theta: weights (M-1,), means (M-1, p), covariances (M-1, p, p).
part3_invariants: |
  Summing the priors continues to give one. Positive definiteness is kept.
---
function: estimate_order(Y, max_order, initial_means, num_iterations)
part1_what: |
  Estimates how many subpopulations exist. From uniform priors and identity
  matrices it refines theta, collects handout eq 12, consolidates with eqs 14-16
  and restarts one order lower, order 1 being the last.
part2_io: |
  Y (N, p) holds the examples. The int max_order is the opening order, with
  averages initial_means (max_order, p). The int num_iterations is steps per order.
  Returned are MDLs (max_order,), one theta per order with shapes (M,), (M, p),
  (M, p, p), and stepwise MDLs (max_order, num_iterations + 1).
part3_invariants: |
  Orders 1 through max_order are all present, each with priors summing to one.
