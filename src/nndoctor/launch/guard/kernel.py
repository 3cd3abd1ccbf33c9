"""What this kernel can enforce, and starting a process under it."""

import sys
from collections.abc import Callable
from typing import TypeVar

from nndoctor.launch.guard.policy import Policy

T = TypeVar("T")

_ONLY_PYTHON = "so only Python code is stopped, not native code or other programs."
_GAPS = {
    0: f"This system has no Landlock (Linux 5.13) to refuse writes and connections, {_ONLY_PYTHON}",
    1: f"This kernel's Landlock is too old to use (it takes Linux 5.19), {_ONLY_PYTHON}",
    2: f"This kernel cannot refuse to empty a file (Linux 6.2) or to make a connection (Linux 6.7), {_ONLY_PYTHON}",
    3: f"This kernel cannot refuse to make a connection (Linux 6.7), {_ONLY_PYTHON}",
}


def uncovered() -> str | None:
    """One sentence on what cannot be enforced here."""
    return _GAPS.get(_landlock_version())


def _landlock_version() -> int:
    if sys.platform != "linux":
        return 0
    import ctypes

    from landlock import landlock_abi_version

    # The package takes any `errno` for its own, however old. It also parses the kernel's name to explain a failure.
    ctypes.set_errno(0)
    try:
        return int(landlock_abi_version())
    except (OSError, ValueError):
        return 0


def confined(policy: Policy, start: Callable[[], T]) -> T:
    """Landlock binds one thread and what it starts, for good. A thread of its own spares us a `preexec_fn`."""
    # The first version refuses every move between folders, also within the view.
    if (version := _landlock_version()) < 2:
        return start()
    from concurrent.futures import ThreadPoolExecutor

    from nndoctor.launch.guard.ruleset import restrict_this_thread

    def restrict_and_start() -> T:
        restrict_this_thread(policy, version)
        return start()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(restrict_and_start).result()
