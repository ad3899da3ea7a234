"""The reference against published figures and two independent implementations."""

import numpy as np
import pytest
from gmcluster import gmcluster
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.mixture import GaussianMixture

from grader.lab.search.contents import leaves
from grader.sandbox.confined.plain import to_plain
from reference import data, experiments, lab6, lesson
from reference.build_key import build_checks
from reference.draws import Draw

TABLE = [  # Y[0], the Step 8 and Step 9 costs, MDL(3)
    ((-0.6446, -2.1333), (1846.589, 1846.617, 1912.810, 1846.473, 1911.323, 1912.938), 1905.19),
    ((-3.0037, -0.9933), (1877.383, 1850.834, 1886.250, 1852.032, 1885.304, 1885.839), 1904.04),
    ((-2.1321, -1.3496), (1905.624, 1851.385, 1850.693, 1907.086, 1850.692, 1850.993), 1909.41),
    ((-1.4724, -1.6684), (1906.273, 1858.707, 1858.273, 1907.424, 1858.242, 1859.159), 1916.96),
    ((-2.8912, -1.1112), (1850.582, 1859.043, 1892.103, 1850.520, 1893.369, 1893.108), 1904.79),
    ((-0.7999, -2.1217), (1853.887, 1848.705, 1884.488, 1848.708, 1884.645, 1885.197), 1907.39),
]
draws = st.integers(0, 2**32).map(lambda seed: Draw(np.random.default_rng(seed)))


@pytest.mark.parametrize(("reading", "row"), list(zip(data.READINGS, TABLE, strict=True)))
def test_each_reading_gives_its_published_numbers(reading, row):
    Y, _ = data.generate(reading)
    values = experiments.order_search(Y)[0]
    assert Y[0] == pytest.approx(row[0], abs=1e-4)
    assert [fit.costs[-1] for fit in experiments.fits_by_start(Y).values()] == pytest.approx(row[1], abs=1e-3)
    assert values[3] == pytest.approx(row[2], abs=1e-2)
    assert min(values, key=values.get) == 3


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@given(draws, st.integers(1, 4), st.integers(1, 4))
def test_em_agrees_with_scikit_learn(draw, M, p):
    Y, weights, means, covariances = draw.problem(80, M, p)
    starts = {"weights_init": weights, "means_init": means, "precisions_init": np.linalg.inv(covariances)}
    theirs = GaussianMixture(M, max_iter=4, tol=0, reg_covar=1e-6, init_params="random", **starts).fit(Y)
    *mixture, history = lab6.run_em(Y, weights, means, covariances, 4)
    for ours, expected in zip(mixture, (theirs.weights_, theirs.means_, theirs.covariances_), strict=True):
        np.testing.assert_allclose(ours, expected, atol=1e-8)
    np.testing.assert_allclose(lab6.e_step(Y, *mixture), theirs.predict_proba(Y), atol=1e-8)
    assert history[-1] == pytest.approx(theirs.score(Y) * len(Y))
    assert 2 * (-history[-1] + lab6.penalty(Y, M) * np.log(80) / np.log(80 * p)) == pytest.approx(
        theirs.bic(Y)
    )


@given(draws, st.integers(2, 6), st.integers(1, 4))
def test_the_merge_agrees_with_gmcluster(draw, M, p):
    Y, *mixture = draw.problem(50, M, p)
    theirs = gmcluster._mixture_from_parameters(*mixture)
    for cluster in theirs.cluster:
        cluster.N = cluster.pb * len(Y)
    clusters = sorted(gmcluster.MDL_reduce_order(theirs, False).cluster, key=lambda c: c.mu.ravel().tolist())
    ours = sorted(zip(*lab6.merge_closest(Y, *mixture), strict=True), key=lambda c: c[1].tolist())
    for (weight, mean, covariance), cluster in zip(ours, clusters, strict=True):
        assert weight == pytest.approx(cluster.pb)
        np.testing.assert_allclose(mean, cluster.mu.ravel(), atol=1e-10)
        np.testing.assert_allclose(covariance, cluster.R, atol=1e-10)


@settings(max_examples=10)
@given(st.integers(0, 2**63))
@example(10**15 + 15 * 7919)  # draws two components at the same mean
def test_any_seed_gives_finite_cases_for_every_check(seed):
    for check in build_checks(seed):
        assert any(not case["label"] for case in check["cases"])
        assert all(
            np.isfinite(leaf).all()
            for case in check["cases"]
            for _, leaf in leaves(to_plain(case["expected"]))
        )


def test_the_lesson_shows_what_its_text_says():
    worked = lesson.work_lesson()
    (variance, likelihood), (floored_variance, floored_likelihood) = worked["collapse"][-1]
    assert (variance, likelihood) == (0, None)
    assert floored_variance == pytest.approx(1e-6) and np.isfinite(floored_likelihood)
    assert worked["identical"]["spread"] == 0
    assert worked["k_means"][0][1] > 5 * worked["k_means"][1][1]
    assert worked["criteria"]["best"]["MDL"] == 3 < worked["criteria"]["best"]["training cost"]
    assert [round(row[2] / 5) * 5 for row in worked["routes"]["rows"]] == [20, 20, 45, 45]
