"""Raises SIGINT in a worker, so that it can say at which line it was.

On Windows, os.kill would end the process instead. There the worker waits for a named event.
"""

from __future__ import annotations

import os
import signal
import sys

if sys.platform == "win32":
    import ctypes
    import threading
    from ctypes.wintypes import HANDLE

    FOREVER = -1
    kernel = ctypes.WinDLL("kernel32")
    kernel.CreateEventW.restype = HANDLE

    def _event_of(pid: int) -> HANDLE:
        """The first call for a name makes the event, and later ones open it."""
        return HANDLE(kernel.CreateEventW(None, False, False, f"grader-interrupt-{pid}"))

    def accept_interrupts() -> None:
        event = _event_of(os.getpid())

        def relay() -> None:
            while kernel.WaitForSingleObject(event, FOREVER) == 0:
                signal.raise_signal(signal.SIGINT)

        threading.Thread(target=relay, daemon=True).start()

    def interrupt(pid: int) -> None:
        event = _event_of(pid)
        kernel.SetEvent(event)
        kernel.CloseHandle(event)

else:

    def accept_interrupts() -> None:
        """A signal needs nothing set up."""

    def interrupt(pid: int) -> None:
        os.kill(pid, signal.SIGINT)
