import numpy as np


def merged_parameters(i, j, weights, means, covariances):
    weight = weights[i] + weights[j]
    mean = (weights[i] * means[i] + weights[j] * means[j]) / weight
    part_i = covariances[i] + np.outer(means[i] - mean, means[i] - mean)
    part_j = covariances[j] + np.outer(means[j] - mean, means[j] - mean)
    return weight, mean, (weights[i] * part_i + weights[j] * part_j) / weight


def pair_distance(i, j, N, weights, means, covariances):
    R = merged_parameters(i, j, weights, means, covariances)[2]
    ratios = np.linalg.det(R) / np.linalg.det(covariances[[i, j]])
    return N / 2 * np.dot(weights[[i, j]], np.log(ratios))


def merge_closest(Y, weights, means, covariances):
    M = len(weights)
    pairs = [(i, j) for i in range(M) for j in range(i + 1, M)]
    i, j = min(pairs, key=lambda ij: pair_distance(*ij, len(Y), weights, means, covariances))
    weight, mean, cov = merged_parameters(i, j, weights, means, covariances)
    return (np.append(np.delete(weights, [i, j]), weight),
            np.append(np.delete(means, [i, j], axis=0), [mean], axis=0),
            np.append(np.delete(covariances, [i, j], axis=0), [cov], axis=0))
