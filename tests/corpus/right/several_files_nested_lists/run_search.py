import json

import numpy as np

from part2_order import estimate_order


def main():
    y = np.load("samples.npz")["y"]
    with open("search.json", "w") as handle:
        json.dump(estimate_order(y, 9, y[:9], 20), handle, indent=1)


if __name__ == "__main__":
    main()
