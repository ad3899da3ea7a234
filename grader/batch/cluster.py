"""Grading on a Dask cluster."""

import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from copy import copy

from grader.answers import private_key
from grader.batch.cluster_link import connect
from grader.batch.executors import Options, Pool, grade_safely
from grader.errors import GraderError
from grader.installation import source_digest
from grader.intake.submission import Submission
from grader.judging.key import Key
from grader.lab.graded import Graded
from grader.sandbox.interpreter import find_interpreter
from grader.sandbox.launcher import shared_sandbox
from grader.settings import Settings

_sandbox_lock = threading.Lock()


@contextmanager
def cluster_pool(scheduler: str, seed: int, settings: Settings, options: Options) -> Iterator[Pool]:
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
                _grade_on_worker, submission, key, settings, options, source_digest()
            )
            return future

        yield Pool(submit, lambda: 2 * cluster.threads() + 2)


def _grade_on_worker(
    submission: Submission, key: Key, settings: Settings, options: Options, version: str
) -> Graded:
    if version != source_digest():
        raise GraderError("A Dask worker has another version of the grader. Install the same one everywhere.")
    with _sandbox_lock:
        sandbox = shared_sandbox(find_interpreter(options.python), options.confine)
        sandbox.wait_until_ready()
        sandbox.require_confinement()
    return grade_safely(submission, key, settings, sandbox.client)
