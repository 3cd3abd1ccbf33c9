"""Looking through the variables of the user's running functions."""

import inspect
import sys
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from types import FrameType, FunctionType, ModuleType
from typing import Any

from nndoctor.recording.sites import is_users, user_frames

FEW = 16
PLAIN_COLLECTIONS = (list, tuple, dict, defaultdict, OrderedDict)
"""Looking into these runs no code of anyone else's."""
_FRAMEWORKS = frozenset({"numpy", "torch", "tensorflow", "jax", "jaxlib"})


def user_variables(frames: list[FrameType] | None = None) -> Iterator[tuple[str, Any]]:
    """By name, with the members of small collections and the attributes of the user's own objects."""
    frames = list(islice(user_frames(), 4)) if frames is None else frames
    seen: set[int] = set()
    for scope in [*map(_locals, frames), *(dict(frame.f_globals) for frame in frames[:1])]:
        for name, value in scope.items():
            if not name.startswith("__"):
                yield from _unpacked(name, value, seen, depth=2)


def _locals(frame: FrameType) -> dict[str, object]:
    mapping = frame.f_locals
    found = dict(mapping)
    # Before Python 3.13 a function's frame keeps this snapshot, and with it tensors that the program has let go.
    if frame.f_code.co_flags & inspect.CO_OPTIMIZED and type(mapping) is dict and sys.getrefcount(mapping) <= 3:
        for name in (*frame.f_code.co_varnames, *frame.f_code.co_cellvars, *frame.f_code.co_freevars):
            mapping.pop(name, None)
    return found


def _unpacked(name: str, value: Any, seen: set[int], depth: int) -> Iterator[tuple[str, Any]]:
    if id(value) in seen or issubclass(type(value), ModuleType | FunctionType | type):
        return
    seen.add(id(value))
    yield name, value
    if not depth:
        return
    if type(value) in PLAIN_COLLECTIONS and len(value) <= FEW:
        members = value.items() if isinstance(value, Mapping) else enumerate(value)
        parts = [(f"{name}[{key!r}]", part) for key, part in members if type(key) in (int, str)]
    elif _is_users_object(value):
        parts = [(f"{name}.{key}", part) for key, part in vars(value).items() if not key.startswith("_")]
    else:
        parts = []
    for path, part in parts:
        yield from _unpacked(path, part, seen, depth - 1)


def _is_users_object(value: object) -> bool:
    methods = [each for each in vars(type(value)).values() if type(each) is FunctionType]
    return type(value).__dictoffset__ != 0 and any(is_users(each.__code__.co_filename) for each in methods)


def is_array(value: object) -> bool:
    """Told by its type alone: asking an unknown object anything could run the program's code."""
    kind = type(value)
    return str(kind.__module__).partition(".")[0] in _FRAMEWORKS and hasattr(kind, "shape") and hasattr(kind, "ndim")
