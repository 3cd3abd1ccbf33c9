"""Running the program to its end, with its own streams, signals and exit status."""

import contextlib
import os
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from nndoctor.errors import NndoctorError
from nndoctor.launch.child import BUDGET, RUN_FOLDER
from nndoctor.launch.signals import Relay

if TYPE_CHECKING:
    from nndoctor.launch.guard import Guard

TICK_SECONDS = 0.25


def _wait(child: subprocess.Popen[bytes], ended: threading.Event) -> None:
    child.wait()
    ended.set()


def launch(
    command: Sequence[str],
    folder: Path | None,
    budget: float,
    on_tick: Callable[[], object],
    *,
    guard: "Guard | None" = None,
    environment: Mapping[str, str] | None = None,
) -> tuple[int, float]:
    """The exit status, or minus the signal, and the seconds taken. Without a folder, the program runs unwatched."""
    variables = {**os.environ, **(environment or {})}
    if folder or guard:
        paths = [str(Path(__file__).with_name("shim")), *filter(None, [variables.get("PYTHONPATH")])]
        variables["PYTHONPATH"] = os.pathsep.join(paths)
    if folder:
        variables |= {RUN_FOLDER: str(folder.absolute()), BUDGET: str(budget)}
    relay, started = Relay(), perf_counter()
    with relay.listening(), contextlib.ExitStack() as stack:
        try:
            if guard:
                child = stack.enter_context(guard.running(command, variables))
            else:
                child = subprocess.Popen(command, env=variables, close_fds=False)
        except OSError as error:
            raise NndoctorError(f"cannot run {command[0]!r}: {error.strerror}") from None
        # `wait` with a timeout would poll, many times a second, for the whole run.
        ended = threading.Event()
        threading.Thread(target=_wait, args=(child, ended), daemon=True).start()
        while not ended.wait(TICK_SECONDS):
            relay.pass_on(child)
            # Whatever goes wrong with an alert goes wrong again in the report, which says so.
            with contextlib.suppress(Exception):
                on_tick()
    return child.returncode, perf_counter() - started
