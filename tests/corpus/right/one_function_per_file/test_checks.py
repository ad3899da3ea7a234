import numpy as np
from e_step import e_step


def test_far_point():
    P = e_step(np.array([[900.0, 40.0]]), np.array([0.5, 0.5]), np.eye(2), np.array([np.eye(2)] * 2))
    assert np.allclose(P.sum(axis=1), 1)
