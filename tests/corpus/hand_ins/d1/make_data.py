"""Step 4. Run this first: it writes gmm_data.npz."""
import matplotlib.pyplot as plt
import numpy as np

PI = np.array([0.4, 0.4, 0.2])
MU = np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]])
R = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])


def main():
    """Draw, save and plot the samples."""
    rng = np.random.default_rng(0)
    x = rng.choice(3, size=500, p=PI)
    y = np.array([rng.multivariate_normal(MU[k], R[k]) for k in x])
    np.savez("gmm_data.npz", y=y, x=x)
    print("class sizes", np.bincount(x))
    fig, ax = plt.subplots(figsize=(4, 3), layout="constrained")
    for k in range(3):
        ax.plot(*y[x == k].T, ".", ms=3, label=f"class {k}")
    ax.set(aspect="equal", xlabel="$y_1$", ylabel="$y_2$")
    ax.legend()
    fig.savefig("data.svg")


if __name__ == "__main__":
    main()
