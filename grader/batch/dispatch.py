"""Hands submissions to a pool, a few at a time, so that memory does not grow with the class."""

from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from itertools import chain, islice

from grader.batch.executors import Options, Pool
from grader.batch.local import local_pool
from grader.errors import GraderError
from grader.intake.submission import Submission
from grader.lab.graded import Graded
from grader.settings import Settings


def grade_all(
    submissions: Iterator[Submission], seed: int, settings: Settings, options: Options
) -> Generator[Graded, None, None]:
    """Results come in the order in which they finish. With nothing to grade, nothing is started."""
    first = next(submissions, None)
    if first is None:
        return
    waiting = chain([first], submissions)
    with _pool(seed, settings, options) as pool:
        running: set[Future[Graded]] = set()
        while True:
            room = max(pool.capacity() - len(running), 0)
            running.update(pool.submit(submission) for submission in islice(waiting, room))
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                yield future.result()


def _pool(seed: int, settings: Settings, options: Options) -> AbstractContextManager[Pool]:
    if not options.scheduler:
        return local_pool(seed, settings, options)
    try:
        from grader.batch.cluster import cluster_pool
    except ImportError:
        raise GraderError(
            "--scheduler needs Dask. Install the grader with its extra: pip install '.[dask]'"
        ) from None
    return cluster_pool(options.scheduler, seed, settings, options)
