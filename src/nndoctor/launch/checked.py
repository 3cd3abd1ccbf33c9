"""The part of `nndoctor check` that runs inside the program: it stops the training, and probes."""

import atexit
import contextlib
import hashlib
import importlib
import os
import random
import signal
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
from rich.console import Console

from nndoctor.adapters.session import Session
from nndoctor.diagnosis.examination import probe
from nndoctor.evidence.records import Record, Start
from nndoctor.launch.plan import Plan
from nndoctor.probes.start import describe_start
from nndoctor.recording.checking import Checking
from nndoctor.reports.terminal import progress


def _generator_states() -> dict[str, str]:
    states = {"random": random.getstate(), "numpy": [np.asarray(each).tolist() for each in np.random.get_state()]}
    if state := getattr(sys.modules.get("torch"), "get_rng_state", None):
        states["torch"] = state().tolist()
    return {name: hashlib.blake2b(repr(state).encode(), digest_size=8).hexdigest() for name, state in states.items()}


class CheckedProcess:
    def __init__(self, folder: Path, budget: float, plan: str) -> None:
        self._plan = msgspec.json.decode(plan, type=Plan)
        self._checking = Checking(self._plan.steps, self._plan.seconds, self._stop, self._begin)
        self.session = Session(folder, budget, checking=self._checking)
        self._unused = _generator_states()
        self._start: Start | None = None
        self._process = 0

    def _begin(self) -> None:
        # The probes may run while Python exits, when these refuse to be imported. scikit-learn and torch need them.
        for name in ("concurrent.futures.thread", "concurrent.futures.process"):
            importlib.import_module(name)
        # Registered last, so it runs before the frameworks' own exit handlers take them down.
        atexit.register(self.finish)
        self._process = os.getpid()
        used = {name: state for name, state in _generator_states().items() if state != self._unused.get(name)}
        for objective, replica in self._checking.replicas.items():
            self._start = describe_start(objective, replica, used)

    def _stop(self) -> None:
        """Not by an exception, which the program could catch, and which would run its `finally` blocks."""
        try:
            self.finish(cut_short=True)
        except KeyboardInterrupt:
            os._exit(128 + signal.SIGINT)
        except BaseException:
            sys.excepthook(*sys.exc_info())
            os._exit(1)
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):
                stream.flush()
        os._exit(0)

    def finish(self, *, cut_short: bool = False) -> None:
        error = None if cut_short else getattr(sys, "last_value", None)
        probes = self._process == os.getpid() and not isinstance(error, KeyboardInterrupt)
        self._process = 0
        self.session.close(error, cut_short=cut_short, afterwards=self._records() if probes else ())

    def _records(self) -> Iterator[Record]:
        if self._start:
            yield self._start
            if self._plan.earlier:
                yield replace(self._plan.earlier, earlier=True)
        if self._plan.probe_seconds != 0:
            with progress(Console(stderr=True)) as tell:
                yield from probe(self._checking, self._plan.probe_seconds, tell)
