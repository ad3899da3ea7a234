import numpy as np

from . import estimate_order
from .data import sample

y, _ = sample(np.random.default_rng(0))
print("estimated order:", estimate_order(y, 9, y[:9], 20).best_order)
