from dataclasses import dataclass


@dataclass(frozen=True)
class Config:
    ridge: float = 1e-6
    max_order: int = 9
    iterations: int = 20


CFG = Config()
