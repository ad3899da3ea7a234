"""@file gmm_doxygen.py
@brief Interface of the EM clustering code (specification only).
"""


def e_step(Y, weights, means, covariances):
    """@brief Membership probabilities, eqn (6).

    @details Log weights and log densities are summed, and each row is shifted
    by its log-sum-exp before exponentiation.

    @param[in] Y            Input vectors [N x p].
    @param[in] weights      Mode priors [M].
    @param[in] means        Mode centers [M x p].
    @param[in] covariances  Mode covariance matrices [M x p x p].
    @return Posterior matrix P [N x M].
    @post Every row of P sums to 1.
    @post Every element of P is finite.
    """
    ...


def m_step(Y, P):
    """@brief Mode re-estimation, eqns (7) and (8).

    @details 1e-6 * I is added to each covariance estimate.

    @param[in] Y  Input vectors [N x p].
    @param[in] P  Posterior matrix [N x M].
    @retval weights      New mode priors [M].
    @retval means        New mode centers [M x p].
    @retval covariances  New mode covariance matrices [M x p x p].
    @pre Each mode has nonzero total membership.
    @post The priors sum to 1 and the covariances are positive definite.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """@brief Mixture log likelihood, eqn (3).

    @param[in] Y            Input vectors [N x p].
    @param[in] weights      Mode priors [M].
    @param[in] means        Mode centers [M x p].
    @param[in] covariances  Mode covariance matrices [M x p x p].
    @return Log likelihood of all the vectors (float).
    @post The value is finite and does not depend on mode order.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """@brief EM driver: eqns (6), (7), (8) in a loop, with eqn (3) logged.

    @param[in] Y               Input vectors [N x p].
    @param[in] weights         Seed priors [M].
    @param[in] means           Seed centers [M x p].
    @param[in] covariances     Seed covariance matrices [M x p x p].
    @param[in] num_iterations  Loop count (int).
    @retval weights      Trained priors [M].
    @retval means        Trained centers [M x p].
    @retval covariances  Trained covariance matrices [M x p x p].
    @retval log          Log likelihood per loop (list, num_iterations floats).
    @post log is nondecreasing within floating point tolerance.
    """
    ...


def mdl(Y, weights, means, covariances):
    """@brief Description length, eqns (12) and (13).

    @param[in] Y            Input vectors [N x p].
    @param[in] weights      Mode priors [M].
    @param[in] means        Mode centers [M x p].
    @param[in] covariances  Mode covariance matrices [M x p x p].
    @return Penalized cost (float).
    @post The value is no less than the unpenalized cost.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """@brief Combine the nearest modes: distance eqn (14), result eqns (15), (16).

    @param[in] Y            Input vectors [N x p].
    @param[in] weights      Mode priors [M].
    @param[in] means        Mode centers [M x p].
    @param[in] covariances  Mode covariance matrices [M x p x p].
    @retval weights      Priors after combining [M-1].
    @retval means        Centers after combining [(M-1) x p].
    @retval covariances  Covariance matrices after combining [(M-1) x p x p].
    @pre M is 2 or more.
    @post The priors sum to 1. Modes outside the pair are not altered.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """@brief Mode count search: score by eqn (12), reduce by eqns (14)-(16).

    @details Seeds equal priors and identity covariances, and trains with
    run_em before each scoring.

    @param[in] Y               Input vectors [N x p].
    @param[in] max_order       Mode count to begin with (int).
    @param[in] initial_means   Seed centers [max_order x p].
    @param[in] num_iterations  EM loops per mode count (int).
    @retval table  Dict from M to the float MDL and the trained priors [M],
                   centers [M x p] and covariance matrices [M x p x p].
    @retval log    MDL after each loop (list of floats).
    @post table has one row for each M from 1 to max_order.
    @post log has max_order * num_iterations entries.
    """
    ...
