"""How much memory the process uses, and which of the program's variables keep growing."""

import weakref
from collections.abc import Callable
from typing import Any

import psutil

from nndoctor.evidence.records import Holder, Memory
from nndoctor.recording.variables import PLAIN_COLLECTIONS, is_array, user_variables

# The allocator and the optimizer's state have settled by then.
SETTLED_STEP = 8
GROWTH = 8 << 20
MOST_HOLDERS = 8
LONGEST_CHAIN = 1 << 13


class _Mark:
    """Lives as long as the graph that it is hung on."""


class MemoryMeter:
    def __init__(self) -> None:
        self.device: Callable[[], tuple[int, int] | None] = lambda: None
        """Used and available bytes, where training runs on an accelerator."""
        self._process = psutil.Process()
        self._settled: int | None = None
        self._at_start = self._process.memory_info(), psutil.virtual_memory().available
        self._marks: dict[int, weakref.ref[_Mark]] = {}

    def capacity(self) -> int:
        """What was left for the program when its framework had been loaded."""
        if on_device := self.device():
            return sum(on_device)
        own, free = self._at_start
        limit = self._process.rlimit(psutil.RLIMIT_AS)[0] if hasattr(psutil, "RLIMIT_AS") else -1
        return int(free if limit < 0 else min(free, limit - own.vms))

    def mark(self, step: int) -> object:
        mark = _Mark()
        self._marks[step] = weakref.ref(mark)
        return mark

    def measure(self, step: int) -> Memory | None:
        if step < SETTLED_STEP:
            return None
        on_device = self.device()
        used = on_device[0] if on_device else self._process.memory_info().rss
        if self._settled is None:
            self._settled = used
        self._marks = {at: mark for at, mark in self._marks.items() if mark()}
        oldest = min(self._marks, default=None)
        kept = oldest is not None and oldest < step - SETTLED_STEP
        holders = _holders() if kept or used - self._settled > GROWTH else ()
        available = on_device[1] if on_device else self.capacity() + self._at_start[0].rss - used
        return Memory(step, used, available, oldest, holders)


def _holders() -> tuple[Holder, ...]:
    found = filter(None, (_holder(name, value) for name, value in user_variables()))
    return tuple(sorted(found, key=lambda each: (not each.with_graph, -each.size))[:MOST_HOLDERS])


def _holder(name: str, value: Any) -> Holder | None:
    if is_array(value):
        links = _chain_length(value)
        holder = Holder(name, links or (len(value) if value.ndim else 1), size_of(value), links > 0)
        return holder if links >= SETTLED_STEP or holder.size > GROWTH // 8 else None
    if not (type(value) in PLAIN_COLLECTIONS and value):
        return None
    latest = _arrays_in(next(reversed(value.values() if isinstance(value, dict) else value)))
    with_graph = any(getattr(each, "grad_fn", None) is not None for each in latest)
    return Holder(name, len(value), len(value) * sum(map(size_of, latest)), with_graph) if latest else None


def _arrays_in(value: Any) -> list[Any]:
    parts = value.values() if type(value) is dict else value if type(value) in (tuple, list) else [value]
    return [each for each, _ in zip(parts, range(16), strict=False) if is_array(each)]


def size_of(array: Any) -> int:
    try:
        return int(array.nbytes)
    except (AttributeError, RuntimeError, TypeError):
        # Sparse tensors refuse, and TensorFlow's do not say.
        return 0


def _chain_length(array: Any) -> int:
    """How many additions a running sum has behind it."""
    node, links = getattr(array, "grad_fn", None), 0
    while node is not None and node.name().startswith("Add") and links < LONGEST_CHAIN:
        node, links = node.next_functions[0][0], links + 1
    return links
