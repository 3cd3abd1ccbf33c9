"""Attaching to each framework as the program imports it, and letting go again."""

import contextlib
import importlib
import os
import sys
import weakref
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Protocol

from wrapt import register_post_import_hook

from nndoctor.evidence.records import Record
from nndoctor.recording.checking import Checking
from nndoctor.recording.evaluations import EvaluationLog
from nndoctor.recording.footprint import failing_sites
from nndoctor.recording.patches import Patches
from nndoctor.recording.recorder import Recorder

ADAPTERS = {
    "torch": "nndoctor.adapters.torch.watcher",
    "keras": "nndoctor.adapters.keras.watcher",
    "sklearn.metrics": "nndoctor.adapters.sklearn_metrics",
}


class Adapter(Protocol):
    def attach(self, recorder: Recorder, patches: Patches, evaluations: EvaluationLog) -> Callable[[], None] | None:
        """Start watching. What it returns is called at the end, to write what is still pending."""


_recorders: weakref.WeakSet[Recorder] = weakref.WeakSet()


@contextlib.contextmanager
def others_paused() -> Iterator[None]:
    """A watch that is already on must not take an examination's training for the program's."""
    running = [each for each in _recorders if not each.paused]
    for recorder in running:
        recorder.mute()()
        recorder.paused = True
    try:
        yield
    finally:
        for recorder in running:
            recorder.paused = False


class Session:
    """The watch over one process. It never imports a framework: the program may yet choose its Keras backend."""

    def __init__(
        self, folder: Path, budget: float, on_flush: Callable[[], None] | None = None, checking: Checking | None = None
    ) -> None:
        self.recorder = Recorder(folder, budget, on_flush, checking)
        _recorders.add(self.recorder)
        self._patches = Patches(self.recorder)
        self._evaluations = EvaluationLog(self.recorder)
        self._last_words: list[Callable[[], None]] = [self._evaluations.close]
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.abandon)

    def follow_imports(self) -> None:
        """Attach to the frameworks that are there, and to the others when they come."""
        for framework in ADAPTERS:
            register_post_import_hook(self.attach, framework)

    def attach(self, framework: ModuleType) -> None:
        self.recorder.attempt(framework.__name__, self._attach, ADAPTERS[framework.__name__])

    def _attach(self, name: str) -> None:
        """All or nothing: in a version that we do not know, half of an adapter could break the program."""
        adapter: Adapter = importlib.import_module(name)
        patches = Patches(self.recorder)
        try:
            finish = adapter.attach(self.recorder, patches, self._evaluations)
        except Exception:
            patches.undo()
            raise
        self._patches.on_undo(patches.undo)
        if finish:
            self._last_words.append(finish)

    def close(
        self, error: BaseException | None = None, *, cut_short: bool = False, afterwards: Iterable[Record] = ()
    ) -> None:
        """`afterwards` is drawn from once the frameworks are no longer watched."""
        self.recorder.failure = error
        for finish in reversed(self._last_words):
            self.recorder.attempt("last records", finish)
        self._last_words.clear()
        self.recorder.failure = None
        self._patches.undo()
        workers = sys.modules.get("multiprocessing")
        self.recorder.end(
            type(error).__name__ if error else None,
            next(iter(failing_sites(error)), None) if error else None,
            even_untrained=error is not None or not (workers and workers.parent_process()),
            cut_short=cut_short,
        )
        # Wrappers that others have kept hold of must not take a probe for the program.
        self.recorder.paused = True
        try:
            for record in afterwards if self.recorder.step else ():
                self.recorder.emit(record)
        finally:
            self.recorder.abandon()

    def abandon(self) -> None:
        """A forked child shares our file, and must not write its parent's records a second time."""
        self.recorder.abandon()
        self._patches.undo()
