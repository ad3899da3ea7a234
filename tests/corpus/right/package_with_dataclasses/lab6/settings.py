from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    ridge: float = 1e-6
    seed: int = 0


SETTINGS = Settings()
