import numpy as np

PI = [0.4, 0.4, 0.2]
MU = [[2, 2], [-2, -2], [5.5, 2]]
COV = [[[1, .1], [.1, 1]], [[1, -.1], [-.1, 1]], [[1, .2], [.2, .5]]]

if __name__ == '__main__':
    rng = np.random.default_rng(0)
    x = np.zeros(500, dtype=int)
    y = np.zeros((500, 2))
    for n in range(500):
        x[n] = rng.choice(3, p=PI)
        y[n] = rng.multivariate_normal(MU[x[n]], COV[x[n]])
    np.savez('gmm_samples.npz', x=x, y=y)
    print('class sizes', np.bincount(x))
