"""A matplotlib that accepts everything and draws nothing. The real one is slow to import."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np

PACKAGES = ("matplotlib", "mpl_toolkits", "pylab", "seaborn")


class Anything:
    def __call__(self, *_: Any, **__: Any) -> Anything:
        return self

    __getitem__ = __enter__ = __add__ = __radd__ = __sub__ = __mul__ = __rmul__ = __call__

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return {"subplots": _subplots, "plot": _plot}.get(name, self)

    def __setitem__(self, *_: Any) -> None:
        pass

    def __exit__(self, *_: Any) -> None:
        pass

    def __iter__(self) -> Iterator[Anything]:
        """What is unpacked is mostly a pair: limits, or handles and labels."""
        return iter([self, self])

    def __len__(self) -> int:
        return 2


def _plot(*_: Any, **__: Any) -> list[Anything]:
    return [Anything()]


def _subplots(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **_: Any) -> tuple[Anything, Any]:
    axes = np.empty((nrows, ncols), object)
    axes.fill(Anything())
    return Anything(), axes.squeeze()[()] if squeeze else axes


class _Importer:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name.partition(".")[0] in PACKAGES:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = Anything().__getattr__


def switch_off_plotting() -> None:
    sys.meta_path.insert(0, _Importer())
