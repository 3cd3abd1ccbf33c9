"""Data loaders that feed training, and how their workers come by random numbers. Nothing is run in a worker."""

import functools
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import CodeType, FunctionType
from typing import Any

import numpy as np
import torch
from torch.utils.data import DataLoader, IterableDataset

from nndoctor.adapters.torch.inventory import births
from nndoctor.evidence.records import Loader, Site
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.sampler import Thinning
from nndoctor.recording.sites import is_users, to_sites

_GENERATORS = (np.random.Generator, np.random.RandomState, random.Random, torch.Generator)
_SEEDING = frozenset({"seed", "manual_seed", "default_rng", "RandomState", "Random"})
_VARYING = re.compile(
    r"initial_seed|get_worker_info|get_state|time|getpid|urandom|rand(int|bits)|integers|SeedSequence"
)
_DRAWING = re.compile(r"rand|normal|uniform|choice|shuffle|permutation")
MOST_LINES = 64


@dataclass
class _History:
    """Of the loaders made on one line: a program may make a new one for each epoch."""

    passes: int = 0
    seeds: set[str] = field(default_factory=set)
    due: Thinning = field(default_factory=lambda: Thinning(2, 8))


class Loaders:
    def __init__(self, recorder: Recorder, evaluation_calls: Callable[[], int]) -> None:
        self.started: tuple[Callable[[], Loader | None], int] | None = None
        self._recorder = recorder
        self._evaluation_calls = evaluation_calls
        self._histories: dict[Site, _History] = {}

    def starting(self, loader: DataLoader[Any]) -> None:
        self.started = self._describer(loader), self._evaluation_calls()

    def training(self) -> None:
        """A loader feeds training if a backward pass follows its start, with no evaluation between."""
        started, self.started = self.started, None
        if started and started[1] == self._evaluation_calls() and (record := started[0]()):
            self._recorder.emit(record)

    def _describer(self, loader: DataLoader[Any]) -> Callable[[], Loader | None]:
        """It must not keep the loader, whose workers stop when the program lets go of it."""
        site, dataset, set_up = births.site(loader), loader.dataset, loader.worker_init_fn
        workers, persistent = loader.num_workers, loader.persistent_workers

        def describe() -> Loader | None:
            if site is None or (site not in self._histories and len(self._histories) >= MOST_LINES):
                return None
            history = self._histories.setdefault(site, _History())
            history.passes += not (persistent and history.passes)
            history.seeds.add(repr(_numbers_in_reach(set_up)) if len(history.seeds) < 2 else "")
            if not history.due():
                return None
            streams = isinstance(dataset, IterableDataset)
            length = len(dataset) if hasattr(dataset, "__len__") and not streams else None
            copied = _copied_generator(dataset, set_up) if workers else None
            fixed = _fixed_seed(dataset, set_up) if workers and len(history.seeds) == 1 else None
            return Loader(self._recorder.step, site, length, workers, history.passes, streams, copied, fixed)

        return describe


def _function(callee: Any) -> FunctionType | None:
    callee = callee.func if isinstance(callee, functools.partial) else callee
    return callee if isinstance(callee, FunctionType) and is_users(callee.__code__.co_filename) else None


def _names(code: CodeType) -> set[str]:
    return {*code.co_names, *code.co_freevars}.union(*(_names(c) for c in code.co_consts if isinstance(c, CodeType)))


def _reach(function: FunctionType) -> dict[str, Any]:
    """The global and enclosed variables that it uses."""
    enclosed = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    names = _names(function.__code__) & function.__globals__.keys()
    return {name: function.__globals__[name] for name in sorted(names)} | {n: c.cell_contents for n, c in enclosed}


def _numbers_in_reach(set_up: Any) -> list[object]:
    function = _function(set_up)
    given = (*set_up.args, *set_up.keywords.values()) if isinstance(set_up, functools.partial) else ()
    values = (*given, *(function.__defaults__ or ()), *_reach(function).values()) if function else ()
    parts = [part for each in values for part in (each, *(vars(each).values() if _methods(each) else ()))]
    return [each for each in parts if isinstance(each, int | np.integer)]


def _methods(owner: object) -> list[FunctionType]:
    members = {name: each for kind in reversed(type(owner).__mro__) for name, each in vars(kind).items()}
    own = [function for name, each in members.items() if name != "__init__" and (function := _function(each))]
    return own if hasattr(owner, "__dict__") else []


def _sample_code(owner: object, depth: int = 4) -> Iterator[tuple[FunctionType, dict[str, Any]]]:
    """The user's functions that may run for a sample, each with the variables and attributes that it names."""
    function = _function(owner)
    attributes = dict(vars(owner)) if hasattr(owner, "__dict__") and not function else {}
    parts = [attributes[name] for name in ("dataset", "transform") if name in attributes]
    parts += [
        part for name in ("datasets", "transforms") if type(attributes.get(name)) is list for part in attributes[name]
    ]
    for each in [function] if function else _methods(owner):
        named = _reach(each) | {name: attributes[name] for name in _names(each.__code__) & attributes.keys()}
        yield each, named
        parts += [value for value in named.values() if _function(value) or _methods(value)]
    for part in parts[:8] if depth else ():
        yield from _sample_code(part, depth - 1)


def _copied_generator(dataset: object, set_up: Any) -> str | None:
    code = list(_sample_code(dataset))
    names = set().union(*(_names(function.__code__) for function, _ in code))
    set_up_names = _names(function.__code__) if (function := _function(set_up)) else set()
    for _, named in code:
        for name, value in named.items():
            own = isinstance(value, _GENERATORS) and value is not torch.default_generator
            if own and _SEEDING.isdisjoint(names) and name not in set_up_names:
                return name
    return None


def _fixed_seed(dataset: object, set_up: Any) -> Site | None:
    function = _function(set_up)
    names = _names(function.__code__) if function else set()
    drawn = {name for each, _ in _sample_code(dataset) for name in _names(each.__code__)}
    libraries = (names & drawn) - _SEEDING
    if not function or _SEEDING.isdisjoint(names) or any(map(_VARYING.search, names)):
        return None
    if not libraries or not any(map(_DRAWING.search, drawn)):
        return None
    lines = sorted({line for _, _, line in function.__code__.co_lines() if line})
    sites = to_sites((function.__code__.co_filename, line) for line in lines)
    return next((each for each in sites if "seed(" in each.text and not each.text.startswith("def ")), sites[-1])
