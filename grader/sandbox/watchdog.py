"""Stops a worker that passes a limit, from outside, where student code cannot interfere."""

import os
import signal
import threading
from contextlib import suppress

POLL_SECONDS = 0.2
GRACE_POLLS = 3  # between the interrupt, which yields the student's line, and the kill
MAX_THREADS = 256
MAX_WRITTEN_BYTES = 512 << 20


class Watchdog:
    """Charges CPU time and time spent asleep. Time spent waiting for a busy CPU is free."""

    def __init__(self, pid: int, memory_bytes: int, budget_seconds: float) -> None:
        self.pid, self.memory_bytes, self.budget_seconds = pid, memory_bytes, budget_seconds
        self.verdict: str | None = None
        self._watch: _Watch | None = None
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def arm(self, seconds: float) -> None:
        self.verdict = None
        self._watch = _Watch(seconds)

    def disarm(self) -> None:
        self._watch = None

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _run(self) -> None:
        if self._stopped.wait(2 * POLL_SECONDS):
            return
        import psutil  # most submissions are done before it is needed

        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(self.pid)
            used, previous = sum(process.cpu_times()[:2]), self._watch
            while not self._stopped.wait(POLL_SECONDS):
                watch = self._watch
                before, used = used, sum(process.cpu_times()[:2])
                # Windows calls every process running.
                runnable = process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
                asleep = watch is not None and (used == before if os.name == "nt" else not runnable)
                charge = max(used - before, POLL_SECONDS * asleep)
                self.budget_seconds -= charge
                if watch and watch is previous:
                    watch.seconds_left -= charge
                previous = watch
                with suppress(psutil.AccessDenied, AttributeError, NotImplementedError, ValueError):
                    counters = process.io_counters()  # not every system keeps these
                    if max(counters.write_bytes, getattr(counters, "write_chars", 0)) > MAX_WRITTEN_BYTES:
                        self._kill("output")
                # The address-space limit comes first where there is one; preloaded libraries get headroom.
                if (
                    process.memory_info().rss > self.memory_bytes + (512 << 20)
                    or process.num_threads() > MAX_THREADS
                ):
                    self._kill("memory")
                elif self.budget_seconds < 0:
                    self._kill("budget")
                elif watch and watch.seconds_left < 0 and watch is self._watch:
                    self._expire(watch)

    def _expire(self, watch: "_Watch") -> None:
        self.verdict = "timeout"
        watch.polls_overdue += 1
        if watch.polls_overdue > GRACE_POLLS:
            self._kill("timeout")
        elif watch.polls_overdue == 1:
            self._signal(signal.SIGINT)

    def _kill(self, verdict: str) -> None:
        self.verdict = verdict
        self._signal(getattr(signal, "SIGKILL", signal.SIGTERM))

    def _signal(self, number: int) -> None:
        with suppress(OSError):
            os.kill(self.pid, number)


class _Watch:
    def __init__(self, seconds: float) -> None:
        self.seconds_left = seconds
        self.polls_overdue = 0
