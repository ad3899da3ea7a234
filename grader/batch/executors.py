"""Where grading runs: on this machine's cores, or on a Dask cluster. Both call the same `grade`."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from copy import copy
from functools import cache, partial
from itertools import chain, islice
from typing import NamedTuple

from grader.answers import private_key
from grader.copies.prints import fingerprints
from grader.errors import GraderError
from grader.grade import grade, has_report, ungraded
from grader.installation import source_digest
from grader.intake.submission import Submission
from grader.judging.key import Key
from grader.lab.graded import Graded
from grader.result import to_json
from grader.sandbox.launcher import Client, Sandbox, find_interpreter
from grader.sandbox.pdf import READER
from grader.sandbox.program import modules_to_warm
from grader.settings import Settings

LOOK_AHEAD = 12  # submissions read early, to learn what the warm process should import


class Options(NamedTuple):
    jobs: int | None = None
    python: str | None = None
    confine: bool = True
    scheduler: str | None = None
    require_tls: bool = True


class Pool(NamedTuple):
    submit: Callable[[Submission], Future[Graded]]
    capacity: Callable[[], int]  # how many submissions it should hold at a time


def grade_all(
    submissions: Iterator[Submission], seed: int, settings: Settings, options: Options
) -> Generator[Graded, None, None]:
    """Results in the order in which they finish. Only a few submissions are in memory at a time."""
    first = list(islice(submissions, LOOK_AHEAD))
    if not first:
        return
    waiting = chain(first, submissions)
    if options.scheduler:
        starting = _cluster_pool(options.scheduler, seed, settings, options)
    else:
        starting = _local_pool(first, seed, settings, options)
    with starting as pool:
        running: set[Future[Graded]] = set()
        while True:
            room = max(pool.capacity() - len(running), 0)
            running.update(pool.submit(submission) for submission in islice(waiting, room))
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                yield future.result()


def grade_safely(submission: Submission, key: Key, settings: Settings, client: Client) -> Graded:
    """A fault of the grader's own costs one student a review, not the class its grades."""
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
def _local_pool(first: list[Submission], seed: int, settings: Settings, options: Options) -> Iterator[Pool]:
    with Sandbox(options.python, options.confine) as sandbox:
        sandbox.warm_up(module for submission in first for module in modules_to_warm(submission))
        key = private_key(seed)
        sandbox.wait_until_ready()
        if options.confine:
            sandbox.require_confinement()
        if any(map(has_report, first)):
            sandbox.client.for_documents().preload([READER])
        gc.freeze()
        jobs = options.jobs or _cores()
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        executor = ProcessPoolExecutor(jobs, context, _start_worker, (key, settings, sandbox.client))
        try:
            yield Pool(lambda submission: executor.submit(_grade_here, submission), lambda: 2 * jobs)
        except BrokenProcessPool as error:
            raise GraderError("A grading process was killed. Run the same command to go on.") from error
        except BaseException:
            for worker in multiprocessing.active_children():
                worker.kill()
            raise
        finally:
            executor.shutdown(cancel_futures=True)


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


_grade_in_worker: Callable[[Submission], Graded]


def _start_worker(key: Key, settings: Settings, client: Client) -> None:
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
def _cluster_pool(scheduler: str, seed: int, settings: Settings, options: Options) -> Iterator[Pool]:
    try:
        from grader.batch.cluster import connect
    except ImportError:
        raise GraderError(
            "--scheduler needs Dask. Install the grader with its extra: pip install '.[dask]'"
        ) from None

    with connect(scheduler, options.require_tls) as cluster:
        if not cluster.threads():
            print("The cluster has no workers yet. Waiting for one.", file=sys.stderr)
        while not cluster.threads():  # nothing is sent before the first worker has been looked at
            time.sleep(1)
        # A task, not scattered data, so that Dask can make it again when a worker dies.
        key = cluster.client.submit(copy, private_key(seed), pure=False)
        executor = cluster.client.get_executor(pure=False)

        def submit(submission: Submission) -> Future[Graded]:
            future: Future[Graded] = executor.submit(
                _grade_on_cluster, submission, key, settings, options, source_digest()
            )
            return future

        yield Pool(submit, lambda: 2 * cluster.threads() + 2)


def _grade_on_cluster(
    submission: Submission, key: Key, settings: Settings, options: Options, version: str
) -> Graded:
    if version != source_digest():
        raise GraderError("A Dask worker has another version of the grader. Install the same one everywhere.")
    with _sandbox_lock:
        sandbox = _worker_sandbox(options.python, options.confine)
        sandbox.wait_until_ready()
        if options.confine:
            sandbox.require_confinement()
    return grade_safely(submission, key, settings, sandbox.client)


_sandbox_lock = threading.Lock()


@cache
def _worker_sandbox(python: str | None, confine: bool) -> Sandbox:
    """It lasts as long as the Dask worker, and cleans up when that ends."""
    return Sandbox(find_interpreter(python), confine)
