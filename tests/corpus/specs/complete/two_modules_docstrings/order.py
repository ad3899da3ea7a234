"""Part 2: choosing the order."""


def mdl(Y, weights, means, covariances):
    '''Return the score defined by equations (12) and (13).

    Y -- training points, N x p
    weights -- how common each cluster is, length M
    means -- where each cluster sits, M x p
    covariances -- covariance of each cluster, M x p x p

    Returns the description length, a float.

    It is never less than the negative log likelihood of the same model.
    '''
    ...


def merge_closest(Y, weights, means, covariances):
    '''Fold together the pair favored by equation (14), using (15) and (16).

    Y -- training points, N x p
    weights -- how common each cluster is, length M
    means -- where each cluster sits, M x p
    covariances -- covariance of each cluster, M x p x p

    Returns the folded weights (length M-1), means ((M-1) x p) and
    covariances ((M-1) x p x p).

    The weights still sum to one, and every other cluster is unchanged.
    '''
    ...


def estimate_order(Y, max_order, initial_means, num_iterations):
    '''Score each order by equation (12), merging downward by (14)-(16).

    EM is run at every order. The first run begins with equal weights and
    identity covariances.

    Y -- training points, N x p
    max_order -- largest cluster count, int
    initial_means -- cluster positions for the first run, max_order x p
    num_iterations -- EM refinements per order, int

    Returns a dict taking M to (MDL float, weights of length M, means M x p,
    covariances M x p x p), and a list of floats with the MDL after each
    refinement and merge.

    The dict always has exactly one key for each of 1, ..., max_order.
    '''
    ...
