"""One process's recorder: it counts steps, keeps our time, contains our errors and writes records."""

import itertools
import os
import threading
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import ParamSpec, TypeVar

from nndoctor.evidence.records import End, Gap, Objective, Record, Site
from nndoctor.evidence.writer import RunWriter
from nndoctor.recording.checking import Checking
from nndoctor.recording.curves import CurveLog
from nndoctor.recording.memory import MemoryMeter
from nndoctor.recording.sampler import Sampler
from nndoctor.recording.sources import Sources

P = ParamSpec("P")
T = TypeVar("T")

STRICT = "NNDOCTOR_STRICT"
# Meta-learning and searches make models without end. Later ones share one unsampled objective.
MOST_OBJECTIVES = 64


class Recorder:
    def __init__(
        self, folder: Path, budget: float, on_flush: Callable[[], None] | None = None, checking: Checking | None = None
    ) -> None:
        self.checking = checking
        self.paused = False
        """An examination is training a model of its own."""
        self.step = 0
        self.objective: int | None = None
        """Of the latest pass."""
        self.muted = False
        """One adapter is watching, and another must not: Keras on the torch backend runs torch modules."""
        self.on_mute: list[Callable[[], None]] = []
        self.sampler = Sampler(budget)
        self.curves = CurveLog(self.emit)
        self.memory = MemoryMeter()
        self.new_id = itertools.count(1).__next__
        self.own_seconds = 0.0
        self.failure: BaseException | None = None
        """What the program ended with."""
        self._folder = folder
        self._on_flush = on_flush
        self._writer: RunWriter | None = None
        self._held: list[Record] = []
        self._strict = bool(os.environ.get(STRICT))
        self._off: set[str] = set()
        self._closed = False
        self._timing = False
        self._thread = threading.current_thread()
        self._objectives: dict[Hashable, int] = {}
        self._first_step_sites: set[tuple[Site, ...]] = set()
        self._sources = Sources()
        self._latest_step: dict[int, int] = {}

    def attempt(self, measurement: str, action: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T | None:
        """Run a piece of our own work. If it fails, the job goes on without that measurement."""
        if self._closed or measurement in self._off:
            return None
        nested, self._timing = self._timing, True
        started = perf_counter()
        try:
            return action(*args, **kwargs)
        except Exception as error:
            if self._strict:
                raise
            self.turn_off(measurement, f"an error in nndoctor: {type(error).__name__}: {error}"[:300])
            return None
        finally:
            if not nested:
                self._timing = False
                self.own_seconds += perf_counter() - started

    def turn_off(self, measurement: str, reason: str) -> None:
        if measurement not in self._off:
            self._off.add(measurement)
            self.emit(Gap(measurement, reason))

    def mute(self) -> Callable[[], None]:
        """Until what it returns is called."""
        muted, self.muted = self.muted, True
        for stand_down in () if muted else self.on_mute:
            stand_down()
        return partial(setattr, self, "muted", muted)

    def is_off(self, measurement: str) -> bool:
        return self._closed or measurement in self._off

    def is_other_thread(self) -> bool:
        """Only one thread is followed, the first to train: the events of two would read as one faulty loop."""
        return self._thread.ident != threading.get_ident() and self._thread.is_alive()

    def is_other_trainer(self) -> bool:
        return self.paused or (self.step > 0 and self.is_other_thread())

    def emit(self, record: Record) -> None:
        if self._closed:
            return
        self._held.append(record)
        if self.checking:
            self.checking.records.append(record)
        # Until a process trains it writes no file, or every loader worker would leave one.
        if self.step:
            self._write_held()

    def _write_held(self) -> None:
        held, self._held = self._held, []
        try:
            self._writer = self._writer or RunWriter(self._folder, "process")
            for record in held:
                self._writer.write(record)
        except OSError:
            self._closed = True

    def begin_pass(self, key: Hashable, describe: Callable[[], tuple[str, tuple[Site, ...]]]) -> int | None:
        """Count a pass and give its objective, or None past the limit. Objectives that take turns share a step."""
        self._thread = threading.current_thread()
        objective = self._objectives.get(key)
        if objective is not None:
            self.step += self._latest_step[objective] == self.step
        elif len(self._objectives) >= MOST_OBJECTIVES:
            self.step += 1
            self.turn_off("later models", f"only the first {MOST_OBJECTIVES} models or losses are examined")
            self.objective = None
            return None
        else:
            model, sites = describe()
            self.step += self.step != 1 or sites in self._first_step_sites
            self._first_step_sites.add(sites)
            objective = self._objectives[key] = self.new_id()
            self.emit(Objective(objective, self.step, model, sites))
            self.sampler.restart()
        self._latest_step[objective] = self.step
        self.objective = objective
        return objective

    @property
    def objectives_in_turn(self) -> int:
        return max(1, sum(self.step - step <= 8 for step in self._latest_step.values()))

    def end_pass(self) -> None:
        sampled = self.sampler.due
        if sampled:
            self.attempt("source lines", self._write_sources)
            if memory := self.attempt("memory", self.memory.measure, self.step):
                self.emit(memory)
        self.sampler.advance(self.own_seconds, lambda: self.objectives_in_turn)
        if self.curves.flush_if(sampled) and self._on_flush:
            self.attempt("live alerts", self._on_flush)
        if self.checking:
            self.checking.after_pass(self.step)

    def _write_sources(self) -> None:
        for source in self._sources.new():
            self.emit(source)

    def end(self, error: str | None, error_site: Site | None, *, even_untrained: bool, cut_short: bool) -> None:
        self.attempt("source lines", self._write_sources)
        self.curves.flush()
        if not self._closed and (self.step or (even_untrained and self._held)):
            self.emit(End(self.step, self.own_seconds, error, error_site, cut_short))
            self._write_held()

    def abandon(self) -> None:
        """Stop without another word, as the copy in a forked child must."""
        self._closed = True
        if self._writer:
            self._writer.close()
