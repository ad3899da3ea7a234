"""The handout's numbers. Change them here, and nowhere else: docs/another-lab.md says what follows."""

import numpy as np

# Step 4: the data. Samples have two coordinates.
NUM_SAMPLES = 500
DATA_SEED = 0
TRUE_WEIGHTS = np.array([0.4, 0.4, 0.2])
TRUE_MEANS = np.array([[2.0, 2.0], [-2.0, -2.0], [5.5, 2.0]])
TRUE_COVARIANCES = np.array([[[1, 0.1], [0.1, 1]], [[1, -0.1], [-0.1, 1]], [[1, 0.2], [0.2, 0.5]]])

# Steps 8 to 10: the experiments.
ITERATIONS = 20  # of each run, and at each order of the search
RANDOM_STARTS = 5  # with the seeds 0, 1, ...
MAX_ORDER = 9  # where the search starts

# These follow from the above.
TRUTH = (TRUE_WEIGHTS, TRUE_MEANS, TRUE_COVARIANCES)
TRUE_ORDER = len(TRUE_WEIGHTS)
NUM_RUNS = 1 + RANDOM_STARTS  # with that of Step 8
