import torch

DTYPE = torch.float64


def as_tensor(a):
    return torch.as_tensor(a, dtype=DTYPE).clone()


def rmse(a, b):
    return float(((a - b) ** 2).mean().sqrt())
