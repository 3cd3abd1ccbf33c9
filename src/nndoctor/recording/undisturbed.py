"""Running the user's model an extra time without leaving a trace in Python."""

import contextlib
import random
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from types import ModuleType
from typing import Any

import numpy as np


class _OtherThreadsOnly:
    """Standard output that drops this thread's writes: a progress bar may be printing from another."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._silent = threading.get_ident()

    def write(self, text: str) -> int:
        return len(text) if threading.get_ident() == self._silent else int(self._stream.write(text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@cache
def _may_be_generator(kind: Any) -> bool:
    """A model has thousands of attributes, and few types."""
    return kind is ModuleType or any("Generator" in each.__name__ or "Random" in each.__name__ for each in kind.__mro__)


def _rewinder(stream: Any) -> Callable[[], object] | None:
    """What puts a random generator back to where it is now."""
    if stream is random or isinstance(stream, random.Random):
        return partial(stream.setstate, stream.getstate())
    if isinstance(stream, np.random.Generator):
        return partial(setattr, stream.bit_generator, "state", stream.bit_generator.state)
    is_torch_generator = (type(stream).__module__, type(stream).__name__) == ("torch._C", "Generator")
    if stream is np.random or isinstance(stream, np.random.RandomState) or is_torch_generator:
        return partial(stream.set_state, stream.get_state())
    return None


@contextlib.contextmanager
def undisturbed(layers: Iterable[object], *, rewind_random: bool = True) -> Iterator[None]:
    """Put back the layers' attributes, their lists, dicts and generators, and the global random streams. Print nothing.

    Pass `rewind_random=False` where another thread may be drawing from those streams meanwhile.
    """
    attributes = [vars(layer) for layer in layers]
    held = [value for each in attributes for value in each.values()]
    lists = [(each, list(each)) for each in held if isinstance(each, list)]
    dicts = [(each, dict(each)) for each in (*attributes, *held) if type(each) is dict]
    streams = [random, np.random] if rewind_random else []
    candidates = [each for each in held if _may_be_generator(each.__class__)]
    rewinds = [rewind for each in (*candidates, *streams) if (rewind := _rewinder(each))]
    try:
        with contextlib.redirect_stdout(sys.stdout and _OtherThreadsOnly(sys.stdout)):
            yield
    finally:
        for sequence, items in lists:
            list.__setitem__(sequence, slice(None), items)
        for mapping, entries in dicts:
            for added in mapping.keys() - entries.keys():
                del mapping[added]
            mapping.update(entries)
        for rewind in rewinds:
            rewind()
