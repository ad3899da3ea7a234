"""Small linear algebra routines written for Lab 2."""
import numpy as np


def log_det(A):
    return float(np.sum(np.log(np.linalg.eigvalsh(A))))


def quad_form(X, A):
    """x' inv(A) x for every row x of X."""
    return np.sum(X.T * np.linalg.solve(A, X.T), axis=0)
