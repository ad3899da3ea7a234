'''Stubs for the clustering lab.'''


def e_step(Y, weights, means, covariances):
    '''
    Assign the vectors softly to classes, see (6). Uses log densities.

    :param Y: the input vectors
    :type Y: array, N x p
    :param weights: how common each class is
    :type weights: array, length M
    :param means: where each class sits
    :type means: array, M x p
    :param covariances: how each class spreads
    :type covariances: array, M x p x p
    :return: class probabilities for each vector
    :rtype: array, N x M
    :post: entries in [0, 1]; every row totals 1
    '''
    ...


def m_step(Y, P):
    '''
    Recompute the classes, see (7) and (8). Puts 1e-6 on covariance diagonals.

    :param Y: the input vectors
    :type Y: array, N x p
    :param P: class probabilities for each vector
    :type P: array, N x M
    :return: recomputed weights, means, covariances
    :rtype: arrays of length M, M x p, M x p x p
    :post: weights total 1; covariances symmetric positive definite
    '''
    ...


def log_likelihood(Y, weights, means, covariances):
    '''
    How probable the vectors are under the model, see (3). Uses log-sum-exp.

    :param Y: the input vectors
    :type Y: array, N x p
    :param weights: how common each class is
    :type weights: array, length M
    :param means: where each class sits
    :type means: array, M x p
    :param covariances: how each class spreads
    :type covariances: array, M x p x p
    :return: summed log density
    :rtype: float
    :post: finite; same for any class numbering
    '''
    ...


def run_em(Y, weights, means, covariances, num_iterations):
    '''
    Take turns between (6) and (7)/(8).

    :param Y: the input vectors
    :type Y: array, N x p
    :param weights: guessed class frequencies
    :type weights: array, length M
    :param means: guessed class centers
    :type means: array, M x p
    :param covariances: guessed class spreads
    :type covariances: array, M x p x p
    :param num_iterations: turns to take
    :type num_iterations: int
    :return: learned weights, means, covariances, and the log likelihood after every turn
    :rtype: arrays of length M, M x p, M x p x p, and a list of length num_iterations
    :post: the log likelihoods never get smaller (bar rounding)
    '''
    ...


def mdl(Y, weights, means, covariances):
    '''
    Trade fit against model size, see (12) and (13).

    :param Y: the input vectors
    :type Y: array, N x p
    :param weights: how common each class is
    :type weights: array, length M
    :param means: where each class sits
    :type means: array, M x p
    :param covariances: how each class spreads
    :type covariances: array, M x p x p
    :return: description length
    :rtype: float
    :post: finite; no lower than the negated log likelihood
    '''
    ...


def merge_closest(Y, weights, means, covariances):
    '''
    Turn the two most alike classes, see (14), into one, see (15) and (16).

    :param Y: the input vectors
    :type Y: array, N x p
    :param weights: how common each class is
    :type weights: array, length M
    :param means: where each class sits
    :type means: array, M x p
    :param covariances: how each class spreads
    :type covariances: array, M x p x p
    :return: weights, means, covariances of the classes that are left
    :rtype: arrays of length M-1, (M-1) x p, (M-1) x p x p
    :post: weights total 1; the new class weighs as much as its two parents together
    '''
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    '''
    Try every class count from the largest down to one, rating each by (12) and
    shrinking by (14)-(16). Starts from even weights and identity covariances.

    :param Y: the input vectors
    :type Y: array, N x p
    :param max_order: largest class count
    :type max_order: int
    :param initial_means: class centers to begin with
    :type initial_means: array, max_order x p
    :param num_iterations: EM turns for each class count
    :type num_iterations: int
    :return: rating per count, parameters per count, rating after each turn and shrink
    :rtype: dict of floats, dict of (length M, M x p, M x p x p) arrays, list of floats
    :post: one rating for each count; all stored weights total 1
    '''
    ...
