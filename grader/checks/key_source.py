"""Where a key comes from: the student kit ships one, and the instructor's copy builds them."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from grader.checks.key import Key
from grader.files import write_atomically
from grader.installation import SHIPPED_KEY, require_reference, source_digest
from grader.sandbox.confined import wire

PUBLIC_SEED = 0


def public_key() -> Key:
    seeded = cache(lambda: _seeded_parts(PUBLIC_SEED))
    checks = _cached("checks", lambda: seeded()["checks"])
    mistakes = _cached("mistakes", lambda: seeded()["mistakes"])
    return Key({"checks": checks, "mistakes": mistakes, "handout": _handout()})


def private_key(seed: int) -> Key:
    """Never cached: the seed is kept with a run's output, and the key nowhere."""
    require_reference("Marking")
    return Key(_seeded_parts(seed) | {"handout": _handout()})


def backdrops() -> dict[str, Any]:
    return dict(Key({"handout": _handout()}).handout["backdrops"])


def _seeded_parts(seed: int) -> dict[str, bytes]:
    from reference import build_key

    checks = build_key.build_checks(seed)
    return {"checks": wire.encode(checks), "mistakes": wire.encode(build_key.build_mistakes(checks))}


def _handout() -> bytes:
    def build() -> bytes:
        from reference.build_key import build_handout

        return wire.encode(build_handout())

    return _cached("handout", build)


def _cached(part: str, build: Callable[[], bytes]) -> bytes:
    """A public part of the key, built once for each version of the code."""
    if SHIPPED_KEY.is_dir():
        return (SHIPPED_KEY / part).read_bytes()
    file: Path = user_cache_path("lab6-grader") / source_digest()[:16] / part
    with suppress(OSError):
        stored = file.read_bytes()
        if stored[:32] == hashlib.sha256(stored[32:]).digest():
            return stored[32:]
    content = build()
    with suppress(OSError):  # a read-only home costs time and nothing else
        write_atomically(file, hashlib.sha256(content).digest() + content)
    return content
