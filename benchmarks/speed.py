"""Times the grader beside its peer in the same run. python -m benchmarks.speed [--scale]"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from benchmarks.classes import write_class
from reference import data

PEER = Path(__file__).with_name("peer.py")
GRADER = [sys.executable, "-m", "grader"]
CLASS_SIZE = 60
ROUNDS = 5


def run(*command: str | Path, cwd: Path | None = None) -> None:
    subprocess.run(command, cwd=cwd, check=True, capture_output=True)


def timed(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def medians(*jobs: Callable[[], float], rounds: int = ROUNDS) -> list[float]:
    """The jobs take turns, so that a busy spell of the machine's falls on all of them."""
    times = [[job() for job in jobs] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def peer(folder: Path) -> float:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return timed(
            lambda: list(pool.map(lambda student: run(sys.executable, PEER, cwd=student), folder.iterdir()))
        )


def batch(source: Path, cold: bool = True) -> float:
    out = source.with_name(f"{source.stem}-out")
    if cold:
        shutil.rmtree(out, ignore_errors=True)
    return timed(lambda: run(*GRADER, "batch", source, "--out", out))


def first_batch_ever(source: Path) -> float:
    """Without the user's cache, which holds the public key."""
    with tempfile.TemporaryDirectory() as cache:
        before, os.environ["XDG_CACHE_HOME"] = os.environ.get("XDG_CACHE_HOME", ""), cache
        try:
            return batch(source)
        finally:
            os.environ["XDG_CACHE_HOME"] = before


def verdict(student: Path) -> float:
    started = time.perf_counter()
    command: list[str | Path] = [*GRADER, "check", student, "--out", student.parent.parent / "report"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout and process.stdout.readline().startswith(b"Score")
        seconds = time.perf_counter() - started
        process.communicate()
    return seconds


def plain_pytest(student: Path) -> float:
    options = [
        "-q",
        "-c",
        os.devnull,
        "-p",
        "no:cacheprovider",
        "--disable-plugin-autoload",
        "--import-mode=importlib",
    ]
    return timed(lambda: run(sys.executable, "-m", "pytest", *options, PEER, cwd=student))


def as_brightspace_zip(folder: Path) -> Path:
    with zipfile.ZipFile(folder.with_name("download.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for number, student in enumerate(sorted(folder.iterdir())):
            for file in student.glob("*.*"):
                archive.write(file, f"{number}-1 - Student {number} - Nov 13, 2026 954 PM/{file.name}")
    return folder.with_name("download.zip")


def compare(work: Path) -> None:
    mixed = work / "mixed"
    write_class(mixed, CLASS_SIZE)
    download = as_brightspace_zip(mixed)
    batch(mixed)
    theirs, first, ours, rerun, zipped = medians(
        lambda: peer(mixed),
        lambda: first_batch_ever(mixed),
        lambda: batch(mixed),
        lambda: batch(mixed, cold=False),
        lambda: batch(download),
    )
    print(f"mixed class: peer {theirs:.2f} s, batch {ours:.2f} s, {theirs / ours:.2f} times as fast")
    print(f"  with an empty user cache {first:.2f} s, {theirs / first:.2f} times as fast")
    print(f"  as a Brightspace zip {zipped:.2f} s, {theirs / zipped:.2f} times as fast")
    print(f"  rerun {rerun:.2f} s, {rerun / ours:.3f} of the first run")
    for kind in ("pdf", "scripts", "torch"):
        write_class(work / kind, CLASS_SIZE, kind)
    theirs, first, ours = medians(
        lambda: peer(work / "pdf"),
        lambda: first_batch_ever(work / "pdf"),
        lambda: batch(work / "pdf"),
        rounds=3,
    )
    print(
        f"with PDFs: peer on the code alone {theirs:.2f} s, batch {ours:.2f} s, "
        f"{theirs / ours:.2f} times as fast"
    )
    print(f"  with an empty user cache {first:.2f} s, {theirs / first:.2f} times as fast")
    theirs, ours = peer(work / "scripts"), batch(work / "scripts")
    print(f"unguarded scripts: peer {theirs:.2f} s, batch {ours:.2f} s, {theirs / ours:.2f} times as fast")
    print(f"torch, which the peer's numpy inputs cannot drive: batch {batch(work / 'torch'):.2f} s")
    write_class(work / "single", 1)
    student = work / "single" / "student0000"
    theirs, ours, usage = medians(
        lambda: plain_pytest(student),
        lambda: verdict(student),
        lambda: timed(lambda: run(*GRADER, "--help")),
        rounds=15,
    )
    print(
        f"one submission: pytest {theirs:.3f} s, verdict {ours:.3f} s, "
        f"ratio {ours / theirs:.2f}; --help {usage:.3f} s"
    )


def scale(work: Path) -> None:
    for size in (200, 2000):
        source = work / f"class{size}"
        write_class(source, size, "pdf", seed=size)
        started, peak = time.perf_counter(), 0
        command: list[str | Path] = [*GRADER, "batch", source, "--out", work / f"class{size}-out"]
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_full_info().pss for p in [process, *process.children()]))
            time.sleep(0.5)
        assert process.returncode == 0
        each = 1000 * (time.perf_counter() - started) / size
        rerun = batch(source, cold=False)
        print(
            f"{size} submissions: {each:.1f} ms each, "
            f"peak {peak >> 20} MB; rerun with the class page {rerun:.2f} s"
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        np.savez(work / "data.npz", *data.generate())
        # The peer gets single-threaded BLAS too, which makes it faster.
        os.environ.update(DATA=str(work / "data.npz"), MPLBACKEND="Agg", OPENBLAS_NUM_THREADS="1")
        (scale if "--scale" in sys.argv else compare)(work)


if __name__ == "__main__":
    main()
