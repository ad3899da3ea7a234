"""Where grading runs: on this machine's cores, or on a Dask cluster. Both call the same `grade`."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from copy import copy
from functools import cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from grader.copies.prints import fingerprints
from grader.errors import GraderError
from grader.installation import source_digest
from grader.intake.submission import Submission
from grader.lab.graded import Graded
from grader.result import to_json
from grader.sandbox.launcher import Client, Sandbox
from grader.settings import Settings

if TYPE_CHECKING:
    from grader.judging.key import Key

LOOK_AHEAD = 12  # submissions read early, to learn what the warm process should import


class Options(NamedTuple):
    jobs: int | None = None
    python: str | None = None
    confine: bool = True
    scheduler: str | None = None


class Pool(NamedTuple):
    submit: Callable[[Submission], Future[Graded]]
    capacity: Callable[[], int]


def grade_all(
    submissions: Iterator[Submission], seed: int, settings: Settings, options: Options
) -> Generator[Graded, None, None]:
    """Results in the order in which they finish. Only a few submissions are in memory at a time."""
    first = list(islice(submissions, LOOK_AHEAD))
    if not first:
        return
    waiting = chain(first, submissions)
    start = _cluster(seed, settings, options) if options.scheduler else _local(first, seed, settings, options)
    with start as pool:
        running: set[Future[Graded]] = set()
        while True:
            try:
                running.update(map(pool.submit, islice(waiting, max(pool.capacity() - len(running), 0))))
                if not running:
                    return
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
            except BrokenProcessPool as error:
                raise GraderError("A grading process was killed. Run the same command to go on.") from error


def grade_safely(submission: Submission, key: "Key", settings: Settings, client: Client) -> Graded:
    """A fault of the grader's own costs one student a review, not the class its grades."""
    from grader.grade import grade, ungraded

    try:
        graded = grade(submission, key, settings, client, to_compare=True)
        graded.prints = fingerprints(graded.work) if graded.work else {}
        to_json(graded)  # what cannot be saved has to fail here, where it costs one student
        return graded
    except (GraderError, OSError):
        raise
    except Exception as error:
        return ungraded(submission, settings, f"The grader failed on this submission: {error!r}."[:500])


@contextmanager
def _local(first: list[Submission], seed: int, settings: Settings, options: Options) -> Iterator[Pool]:
    with Sandbox(options.python, options.confine) as sandbox:
        from grader.answers import private_key
        from grader.sandbox.program import modules_to_warm

        modules = [module for submission in first for module in modules_to_warm(submission)]
        sandbox.warm_up(modules)
        key = private_key(seed)
        if options.confine:
            sandbox.require_confinement()
        # Loaded before the fork, so that the workers share them.
        from grader.grade import has_report
        from grader.sandbox.pdf import READER

        if any(map(has_report, first)):
            sandbox.client.for_documents().preload([READER])

        _ = sandbox.layers
        gc.freeze()
        jobs = options.jobs or (
            len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        )
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        executor = ProcessPoolExecutor(jobs, context, _start_worker, (key, settings, sandbox.client))
        try:
            yield Pool(lambda submission: executor.submit(_grade_here, submission), lambda: 2 * jobs)
        except BaseException:
            for worker in multiprocessing.active_children():
                worker.kill()
            raise
        finally:
            executor.shutdown(cancel_futures=True)


_grade_in_worker: Callable[[Submission], Graded]


def _start_worker(key: "Key", settings: Settings, client: Client) -> None:
    global _grade_in_worker
    _grade_in_worker = partial(grade_safely, key=key, settings=settings, client=client)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _grade_here(submission: Submission) -> Graded:
    return _grade_in_worker(submission)


@contextmanager
def _cluster(seed: int, settings: Settings, options: Options) -> Iterator[Pool]:
    try:
        import distributed
    except ImportError:
        raise GraderError(
            "--scheduler needs Dask. Install the grader with its extra: pip install '.[dask]'"
        ) from None
    from grader.answers import private_key

    try:
        client = distributed.Client(options.scheduler, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GraderError(f"Cannot reach a Dask scheduler at {options.scheduler}.") from error
    with client:
        if not client.nthreads():
            print("The cluster has no workers yet. Waiting for one.", file=sys.stderr)
        # A task, not scattered data, so that Dask can make it again when a worker dies.
        key = client.submit(copy, private_key(seed), pure=False)
        executor = client.get_executor(pure=False)
        version = source_digest()
        try:
            yield Pool(
                lambda submission: executor.submit(
                    _grade_on_cluster, submission, key, settings, options, version
                ),
                lambda: 2 * sum(client.nthreads().values()) + 2,
            )
        except (distributed.KilledWorker, distributed.client.FutureCancelledError) as error:
            raise GraderError(
                "The cluster lost its scheduler or too many workers. Run the same command to go on."
            ) from error


def _grade_on_cluster(
    submission: Submission, key: "Key", settings: Settings, options: Options, version: str
) -> Graded:
    if version != source_digest():
        raise GraderError("A Dask worker has another version of the grader. Install the same one everywhere.")
    with _sandbox_lock:
        sandbox = _worker_sandbox(options.python, options.confine)
        if options.confine:
            sandbox.require_confinement()
    return grade_safely(submission, key, settings, sandbox.client)


_sandbox_lock = threading.Lock()


@cache
def _worker_sandbox(python: str | None, confine: bool) -> Sandbox:
    """It lasts as long as the Dask worker, and cleans up when that ends."""
    return Sandbox(python, confine)
