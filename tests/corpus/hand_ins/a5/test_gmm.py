"""Step 7 checks."""
import numpy as np
from scipy import stats

import gmm
from dataset import COVS, MEANS, W, load


def test_e_step():
    post = gmm.e_step(np.r_[load()[0], [[1e4, 1e4]]], W, MEANS, COVS)
    err = np.abs(1 - post.sum(1)).max()
    print(f"[1] e_step: max |row sum - 1| = {err:.2e}; row for (1e4, 1e4) = {post[-1]}")
    assert err < 1e-12


def test_m_step():
    y, x = load()
    w, mu, cov = gmm.m_step(y, np.eye(3)[x])
    errs = np.max([[abs(w[c] - np.mean(x == c)), np.abs(mu[c] - y[x == c].mean(0)).max(),
                    np.abs(cov[c] - 1e-6 * np.eye(2) - np.cov(y[x == c].T, ddof=0)).max()] for c in range(3)], axis=0)
    print("[2] m_step, hard labels: weights {:.1e}, means {:.1e}, covs {:.1e}".format(*errs))
    assert errs.max() < 1e-10


def test_log_likelihood():
    y = load()[0]
    ours = gmm.log_likelihood(y, np.array([1.0]), MEANS[2:], COVS[2:])
    ref = stats.multivariate_normal.logpdf(y, MEANS[2], COVS[2]).sum()
    print(f"[3] log_likelihood, M=1: ours {ours:.6f}, scipy {ref:.6f}")
    assert np.isclose(ours, ref)


def test_run_em():
    w, mu, cov, trace = gmm.run_em(load()[0], W, MEANS, COVS, 20)
    drop = max(0.0, -np.diff(trace).min())
    print(f"[4] run_em from truth: largest decrease = {drop:.1e}")
    print(f"    max drift: weights {np.abs(w - W).max():.3f}, means {np.abs(mu - MEANS).max():.3f},"
          f" covs {np.abs(cov - COVS).max():.3f}")
    assert drop < 1e-6


if __name__ == "__main__":
    test_e_step()
    test_m_step()
    test_log_likelihood()
    test_run_em()
