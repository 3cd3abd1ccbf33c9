"""Ending what the program left running. One that is cut short stops neither its loader workers nor its children."""

import contextlib
import ctypes
import sys
import threading
from collections.abc import Iterator

import psutil

GRACE_SECONDS = 1.0
ROUNDS = 5
_PR_SET_CHILD_SUBREAPER = 36


@contextlib.contextmanager
def ending_descendants() -> Iterator[None]:
    """A process group would be simpler, but would take the program out of the terminal's reach, and Ctrl-C's."""
    us = psutil.Process()
    earlier = set(us.children(recursive=True))
    with _keeping_orphans(us) as seen:
        try:
            yield
        finally:
            for attempt in range(ROUNDS):
                left = [each for each in {*seen, *us.children(recursive=True)} - earlier if each.is_running()]
                if not left:
                    break
                for process in left:
                    # Asked first, so that the resource tracker of `multiprocessing` gets to free shared memory.
                    with contextlib.suppress(psutil.Error):
                        process.kill() if attempt else process.terminate()
                psutil.wait_procs(left, timeout=GRACE_SECONDS)


@contextlib.contextmanager
def _keeping_orphans(us: psutil.Process) -> Iterator[set[psutil.Process]]:
    """Linux hands orphans to us if we ask. Elsewhere they have to be seen while they still have parents."""
    seen: set[psutil.Process] = set()
    done = threading.Event()

    def look() -> None:
        while not done.wait(GRACE_SECONDS):
            seen.update(us.children(recursive=True))

    if not _adopt_orphans(1):
        threading.Thread(target=look, daemon=True).start()
    try:
        yield seen
    finally:
        done.set()
        _adopt_orphans(0)


def _adopt_orphans(wanted: int) -> bool:
    return sys.platform == "linux" and not ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, wanted, 0, 0, 0)
