import numpy as np

import config
from functions import estimate_order

rng = np.random.default_rng(config.SEED)
trueMu = [[2, 2], [-2, -2], [5.5, 2]]
trueSigma = [[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]]
labels = rng.choice(3, config.NUM_SAMPLES, p=[0.4, 0.4, 0.2])
Y = np.array([rng.multivariate_normal(trueMu[k], trueSigma[k]) for k in labels])
for K, value in estimate_order(Y, config.MAX_ORDER, Y[:config.MAX_ORDER])["MDL"].items():
    print(K, value)
