import numpy as np

if __name__ == "__main__":
    rng = np.random.default_rng(0)
    mu = np.array([[2, 2], [-2, -2], [5.5, 2]])
    A = np.linalg.cholesky([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])
    x = rng.choice(3, size=500, p=[0.4, 0.4, 0.2])
    y = mu[x] + np.einsum("nij,nj->ni", A[x], rng.standard_normal((500, 2)))
    np.savetxt("points.csv", np.column_stack([y, x]), delimiter=",", fmt="%.12g")
