"""Step 7."""
import numpy as np
from scipy.stats import multivariate_normal

import clustering as cl
import dataset as ds

if __name__ == "__main__":
    y, x = ds.get()
    true = ds.weights, ds.means, ds.covariances
    print(1, abs(cl.e_step(y, *true).sum(1) - 1).max(), cl.e_step(np.array([[0.0, 500.0]]), *true))
    w, m, c = cl.m_step(y, np.eye(3)[x])
    groups = [y[x == k] for k in range(3)]
    print(2, abs(w - [len(g) / len(y) for g in groups]).max(), abs(m - [g.mean(0) for g in groups]).max(),
          abs(c - [np.cov(g, rowvar=False, ddof=0) for g in groups]).max())
    print(3, cl.log_likelihood(y, [1], ds.means[2:], ds.covariances[2:]),
          multivariate_normal(ds.means[2], ds.covariances[2]).logpdf(y).sum())
    out = cl.run_em(y, *true, 20)
    print(4, np.diff(out[3]).min(), [abs(out[i] - true[i]).max() for i in range(3)])
