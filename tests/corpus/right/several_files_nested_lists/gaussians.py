"""Density code shared by both parts."""
import numpy as np


def floats(*things):
    return tuple(np.array(thing, dtype=float) for thing in things)


def log_normal(Y, mean, covariance):
    centred = Y - mean
    distance = (centred.T * np.linalg.solve(covariance, centred.T)).sum(axis=0)
    return -0.5 * (distance + np.linalg.slogdet(covariance)[1] + len(mean) * np.log(2 * np.pi))


def joint_and_marginal(Y, weights, means, covariances):
    Y, weights, means, covariances = floats(Y, weights, means, covariances)
    joint = np.log(weights) + np.transpose([log_normal(Y, mu, R) for mu, R in zip(means, covariances)])
    offset = np.amax(joint, axis=1)[:, None]
    return joint, offset + np.log(np.sum(np.exp(joint - offset), axis=1))[:, None]
