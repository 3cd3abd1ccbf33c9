"""Making the launcher transparent to signals."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from typing import NoReturn

_RELAYED = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2")
    if hasattr(signal, name)
]
WITNESS_SECONDS = 0.2


class Relay:
    """Passes on the signals that were sent to us alone.

    Ctrl-C reaches the whole process group, and a second copy would interrupt the program's clean-up. A signal does not
    say whom else it was sent to, so an idle process in our group serves as a witness: it dies of those sent to all.
    """

    def __init__(self) -> None:
        self._received: list[int] = []
        self._witness: subprocess.Popen[bytes] | None = None

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        # An ignored signal, as under nohup, stays ignored: the program inherits that, and a handler would undo it.
        handled = [each for each in _RELAYED if signal.getsignal(each) != signal.SIG_IGN]
        previous = {each: signal.signal(each, lambda number, _: self._received.append(number)) for each in handled}
        self._replace_witness()
        try:
            yield
        finally:
            self._dismiss_witness()
            for each, handler in previous.items():
                signal.signal(each, handler)

    def pass_on(self, child: subprocess.Popen[bytes]) -> None:
        received, self._received = self._received, []
        if not received or self._witness is None:
            return
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._witness.wait(WITNESS_SECONDS)
        for number in received:
            if self._witness.returncode != -number:
                child.send_signal(number)
        self._replace_witness()

    def _replace_witness(self) -> None:
        self._dismiss_witness()
        if os.name == "posix":
            # It reads from a pipe of ours, so it ends with us, however we end.
            script = "ulimit -c 0; read line"
            self._witness = subprocess.Popen(
                ["/bin/sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
            )

    def _dismiss_witness(self) -> None:
        if self._witness:
            self._witness.communicate()


def exit_like(status: int) -> NoReturn:
    """End as the program did. A shell loop only stops for a child that really died of Ctrl-C."""
    if status < 0 and sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    sys.exit(status if status >= 0 else 128 - status)
