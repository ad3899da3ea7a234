import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent / "src"))

from gmmlab.config import CFG
from gmmlab.selection import estimate_order

if __name__ == "__main__":
    y = np.load(Path(__file__).parent / "data" / "y.npy")
    for M, (score, _, _) in estimate_order(y, CFG.max_order, y[:CFG.max_order], CFG.iterations).items():
        print(M, score)
