def e_step(Y, weights, means, covariances):
    """!
    @brief Class posteriors according to Eqn 6 (log-sum-exp normalization).
    @param Y            Sample matrix, N x p.
    @param weights      Class prior vector, length M.
    @param means        Class mean matrix, M x p.
    @param covariances  Class covariance stack, M x p x p.
    @return Posterior matrix, N x M.
    @post Each row sums to 1.0 and has no negative element.
    """
    ...


def m_step(Y, P):
    """!
    @brief Sufficient statistics (Eqn 7) and parameter update (Eqn 8), with 1e-6 diagonal loading.
    @param Y  Sample matrix, N x p.
    @param P  Posterior matrix, N x M.
    @return Updated weights (length M), means (M x p), covariances (M x p x p).
    @post Weights sum to 1.0.
    @post Covariances are symmetric and full rank.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """!
    @brief Data log likelihood according to Eqn 3 (log-sum-exp).
    @param Y            Sample matrix, N x p.
    @param weights      Class prior vector, length M.
    @param means        Class mean matrix, M x p.
    @param covariances  Class covariance stack, M x p x p.
    @return Log likelihood in nats, scalar.
    @post Result is finite and independent of class ordering.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """!
    @brief EM driver. One cycle is Eqn 6, Eqn 7, Eqn 8, then Eqn 3 for the log.
    @param Y               Sample matrix, N x p.
    @param weights         Initial prior vector, length M.
    @param means           Initial mean matrix, M x p.
    @param covariances     Initial covariance stack, M x p x p.
    @param num_iterations  Number of cycles, integer.
    @return Final weights (length M), means (M x p), covariances (M x p x p),
            and a list of scalar log likelihoods, one per cycle.
    @post The list is non-decreasing within numerical tolerance.
    """
    ...


def mdl(Y, weights, means, covariances):
    """!
    @brief Description length according to Eqn 12, parameter count according to Eqn 13.
    @param Y            Sample matrix, N x p.
    @param weights      Class prior vector, length M.
    @param means        Class mean matrix, M x p.
    @param covariances  Class covariance stack, M x p x p.
    @return Description length in nats, scalar.
    @post Result is greater than or equal to the negative log likelihood.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """!
    @brief Merge of the minimum-distance pair (Eqn 14) according to Eqn 15 and Eqn 16.
    @param Y            Sample matrix, N x p.
    @param weights      Class prior vector, length M.
    @param means        Class mean matrix, M x p.
    @param covariances  Class covariance stack, M x p x p.
    @pre M >= 2.
    @return Merged weights (length M-1), means ((M-1) x p), covariances ((M-1) x p x p).
    @post Weights sum to 1.0. Unmerged classes are bit-identical to the input.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """!
    @brief Order sweep with EM, scoring (Eqn 12) and merging (Eqn 14 to 16).
    @details Initial priors are equal; initial covariances are identity.
    @param Y               Sample matrix, N x p.
    @param max_order       Starting class count, integer.
    @param initial_means   Starting mean matrix, max_order x p.
    @param num_iterations  EM cycles per order, integer.
    @return List of max_order records, each holding M, scalar MDL, weights (length M),
            means (M x p), covariances (M x p x p) and the list of per-cycle MDL scalars.
    @post Records run from max_order to 1 with no gaps.
    """
    ...
