"""My specifications live in a dictionary so the test script can print them."""

SPEC = {}

SPEC["e_step"] = dict(
    why="Equation (6): the posterior vote each pattern casts for each prototype.",
    feed={"Y": "patterns, N x p", "weights": "prototype priors, M",
          "means": "prototype positions, M x p", "covariances": "prototype covariances, M x p x p"},
    get={"P": "votes, N x M"},
    never_violated=["a pattern's votes sum to 1", "votes are >= 0"],
)

SPEC["m_step"] = dict(
    why="Equations (7), (8): tally the votes into statistics and rebuild the prototypes, +1e-6 I.",
    feed={"Y": "patterns, N x p", "P": "posterior votes, N x M"},
    get={"weights": "rebuilt priors, M", "means": "rebuilt positions, M x p",
         "covariances": "rebuilt covariances, M x p x p"},
    never_violated=["rebuilt priors sum to 1", "rebuilt covariances are symmetric, positive definite"],
)

SPEC["log_likelihood"] = dict(
    why="Equation (3): log density of the whole pattern set under the prototype mixture.",
    feed={"Y": "pattern set, N x p", "weights": "mixed-in priors, M",
          "means": "mixed-in positions, M x p", "covariances": "mixed-in covariances, M x p x p"},
    get={"answer": "log likelihood, float"},
    never_violated=["the answer is finite", "prototype order cannot affect the answer"],
)

SPEC["run_em"] = dict(
    why="Equations (6)-(8) on repeat to tune the prototypes, with equation (3) journaled.",
    feed={"Y": "patterns, N x p", "weights": "untuned priors, M", "means": "untuned positions, M x p",
          "covariances": "untuned covariances, M x p x p", "num_iterations": "tuning rounds, int"},
    get={"weights": "tuned priors, M", "means": "tuned positions, M x p",
         "covariances": "tuned covariances, M x p x p",
         "journal": "log likelihoods, list of num_iterations + 1"},
    never_violated=["the journal is nondecreasing to within 1e-8"],
)

SPEC["mdl"] = dict(
    why="Equations (12), (13): misfit plus a toll per free parameter, the description length.",
    feed={"Y": "patterns, N x p", "weights": "tolled priors, M",
          "means": "tolled positions, M x p", "covariances": "tolled covariances, M x p x p"},
    get={"answer": "MDL, float"},
    never_violated=["answer >= minus the log likelihood", "equal M means equal toll"],
)

SPEC["merge_closest"] = dict(
    why="Equations (14)-(16): melt the two nearest prototypes into one.",
    feed={"Y": "patterns, N x p", "weights": "unmelted priors, M",
          "means": "unmelted positions, M x p", "covariances": "unmelted covariances, M x p x p"},
    get={"weights": "surviving priors, M-1", "means": "surviving positions, (M-1) x p",
         "covariances": "surviving covariances, (M-1) x p x p"},
    never_violated=["surviving priors sum to 1", "just one prototype disappears"],
)

SPEC["estimate_order"] = dict(
    why="Equation (12) for each prototype count, tuning by EM and melting by (14)-(16) down to 1.",
    feed={"Y": "patterns, N x p", "max_order": "prototypes at first, int",
          "initial_means": "their positions, max_order x p", "num_iterations": "rounds per count, int"},
    get={"table": "MDL per count, max_order floats",
         "snapshots": "tuned arrays per count: M, M x p, M x p x p",
         "tape": "MDL per round, list of floats"},
    never_violated=["table and snapshots each hold max_order entries", "snapshot priors sum to 1"],
)
