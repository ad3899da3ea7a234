import numpy as np


def shifted_joint(Y, weights, means, covariances):
    """Log joint minus its row maximum, and that maximum."""
    resid = (Y[:, None] - means)[..., None]
    quad = (resid * np.linalg.solve(covariances, resid)).sum(axis=(2, 3))
    joint = np.log(weights) - 0.5 * (quad + np.linalg.slogdet(covariances)[1] + Y.shape[1] * np.log(2 * np.pi))
    top = joint.max(axis=1, keepdims=True)
    return joint - top, top
