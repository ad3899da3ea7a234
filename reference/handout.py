"""The part of the key that no seed changes."""

from typing import Any

from reference import data, experiments


def build_handout() -> dict[str, Any]:
    """The part of the key that no seed changes: the six data readings and the plots' backdrops."""
    from reference.backdrops import draw_backdrops  # matplotlib is slow to import

    readings = []
    for reading in data.READINGS:
        Y, _ = data.generate(reading)
        costs = {label: fit.costs[-1] for label, fit in experiments.six_fits(Y).items()}
        readings.append({"name": str(reading), "Y": Y, "costs": costs, "mdl": experiments.order_search(Y)[0]})
    return {"readings": readings, "truth": data.TRUTH, "backdrops": draw_backdrops()}
