"""@file em_api.py
@brief Lab 6 specifications. N samples, dimension p, M classes.
"""


def e_step(Y, weights, means, covariances):
    """@brief Class posteriors for all samples, Eq. (6).

    @details Accumulates log prior + log density, then applies log-sum-exp.

    @param[in] Y            Nxp sample matrix
    @param[in] weights      length-M class prior vector
    @param[in] means        Mxp matrix of class means
    @param[in] covariances  Mxpxp array of class covariances
    @return NxM matrix of posterior probabilities
    @invariant Each row sums to 1.
    @invariant Each element is between 0 and 1.
    """
    ...


def m_step(Y, P):
    """@brief Parameter re-estimation, Eqs. (7) and (8).

    @details Diagonal loading of 1e-6 is applied to each class covariance.

    @param[in] Y  Nxp sample matrix
    @param[in] P  NxM matrix of posterior probabilities
    @retval weights      length-M vector of new priors
    @retval means        Mxp matrix of new means
    @retval covariances  Mxpxp array of new covariances
    @invariant The priors are nonnegative and sum to 1.
    @invariant Each covariance is symmetric and positive definite.
    """
    ...


def log_likelihood(Y, weights, means, covariances):
    """@brief Incomplete-data log likelihood, Eq. (3).

    @details The sum over classes is done by log-sum-exp.

    @param[in] Y            Nxp sample matrix
    @param[in] weights      length-M class prior vector
    @param[in] means        Mxp matrix of class means
    @param[in] covariances  Mxpxp array of class covariances
    @return float, the log likelihood of the whole matrix
    @invariant Finite; unaffected by class numbering.
    """
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    """@brief Fixed-count EM driver over Eqs. (6), (7), (8).

    @param[in] Y               Nxp sample matrix
    @param[in] weights         length-M vector of initial priors
    @param[in] means           Mxp matrix of initial means
    @param[in] covariances     Mxpxp array of initial covariances
    @param[in] num_iterations  int, number of E/M pairs executed
    @retval weights      length-M vector of final priors
    @retval means        Mxp matrix of final means
    @retval covariances  Mxpxp array of final covariances
    @retval history      list of num_iterations floats, Eq. (3) after each pair
    @invariant history is non-decreasing within floating-point tolerance.
    """
    ...


def mdl(Y, weights, means, covariances):
    """@brief Description length, Eq. (12), with L(M) per Eq. (13).

    @param[in] Y            Nxp sample matrix
    @param[in] weights      length-M class prior vector
    @param[in] means        Mxp matrix of class means
    @param[in] covariances  Mxpxp array of class covariances
    @return float, the criterion value
    @invariant Greater than or equal to the negated log likelihood.
    """
    ...


def merge_closest(Y, weights, means, covariances):
    """@brief One agglomeration step: select by Eq. (14), combine by Eqs. (15), (16).

    @pre Two or more classes.
    @param[in] Y            Nxp sample matrix
    @param[in] weights      length-M class prior vector
    @param[in] means        Mxp matrix of class means
    @param[in] covariances  Mxpxp array of class covariances
    @retval weights      length-(M-1) vector of remaining priors
    @retval means        (M-1)xp matrix of remaining means
    @retval covariances  (M-1)xpxp array of remaining covariances
    @invariant The priors sum to 1; unselected classes are copied bit for bit.
    """
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    """@brief Agglomerative order search scored by Eq. (12).

    @details Priors are initialized to 1/max_order and covariances to I. Each
    order runs run_em; all but the last then run merge_closest, Eqs. (14)-(16).

    @param[in] Y               Nxp sample matrix
    @param[in] max_order       int, initial class count
    @param[in] initial_means   max_order x p matrix of initial means
    @param[in] num_iterations  int, E/M pairs per order
    @retval criteria  dict, order to float MDL
    @retval models    dict, order M to fitted weights (length M), means (Mxp), covariances (Mxpxp)
    @retval samples   list of floats, MDL after each E/M pair and each merge
    @invariant criteria and models both have the keys 1 through max_order.
    """
    ...
