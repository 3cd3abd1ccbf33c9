"""Finding the user's lines in the call stack."""

import ast
import functools
import json
import linecache
import os
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from nndoctor.evidence.records import Site
from nndoctor.recording.weak_table import WeakTable

Place = tuple[str, int]
"""A file and a line: cheap enough to take for every operation, and made a `Site` only when it is reported."""

VIEW = "NNDOCTOR_VIEW"
_INSTALLED = ("site-packages", "dist-packages", "__autograph_generated")
OUR_FOLDER = f"{Path(__file__).parent.parent}{os.sep}"
_STANDARD = f"{Path(os.__file__).parent}{os.sep}"
_LIBRARIES = ("nndoctor", "torch", "keras", "tensorflow", "jax")
_FRAMEWORKS = frozenset({*_LIBRARIES, *sys.stdlib_module_names})
cited_files: dict[str, None] = {}
"""Those that any `Site` has named."""
_CELLS = ("<stdin>", "<ipython-input", "<python-input")


@functools.cache
def is_users(file: str) -> bool:
    if file.startswith("<"):
        return file.startswith(_CELLS)
    # A framework can lie anywhere, as after `pip install --target` or in its own checkout.
    folders = [f"{folder}{os.sep}" for name in _LIBRARIES for folder in getattr(sys.modules.get(name), "__path__", ())]
    return not (file.startswith((_STANDARD, *folders)) or any(part in file for part in _INSTALLED))


def user_frames() -> Iterator[FrameType]:
    """Innermost first. A program that is itself an installed package gets whatever lies outside the frameworks."""
    found = False
    for frame in _stack():
        if is_users(frame.f_code.co_filename):
            found = True
            yield frame
    if not found:
        yield from (each for each in _stack() if each.f_globals.get("__name__", "").split(".")[0] not in _FRAMEWORKS)


def _stack() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def user_places(limit: int) -> tuple[Place, ...]:
    """Called on every step, so the usual case does without generators."""
    places: list[Place] = []
    frame: FrameType | None = sys._getframe(1)
    while frame and len(places) < limit:
        if is_users(file := frame.f_code.co_filename):
            places.append((file, frame.f_lineno))
        frame = frame.f_back
    return tuple(places or [(each.f_code.co_filename, each.f_lineno) for each in islice(user_frames(), limit)])


def to_sites(places: Iterable[Place]) -> tuple[Site, ...]:
    return tuple(_site(*place) for place in dict.fromkeys(places))


def _site(file: str, line: int) -> Site:
    cited_files[file] = None
    return Site(real_path(file), line, linecache.getline(file, line).rstrip())


@functools.cache
def real_path(file: str) -> str:
    """Under the guard, the program runs from a scratch view of its folder."""
    view, real = json.loads(os.environ.get(VIEW, '["", ""]'))
    return str(real / Path(file).relative_to(view)) if view and Path(file).is_relative_to(view) else file


def user_site() -> Site | None:
    return next(iter(to_sites(user_places(1))), None)


def argument_sites(keyword: str, position: int) -> tuple[Site, ...]:
    """The line of one argument of the user's current call, which may span several, and then the call's own."""
    frame = next(user_frames(), None)
    if frame is None:
        return ()
    file, lines = frame.f_code.co_filename, [frame.f_lineno]
    first, last, *_ = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    if first != last:
        for call in ast.walk(ast.parse("".join(linecache.getlines(file)))):
            if isinstance(call, ast.Call) and call.lineno <= frame.f_lineno and call.end_lineno == last:
                named = [each.value for each in call.keywords if each.arg == keyword]
                lines = [each.lineno for each in (*named, *call.args[position : position + 1])] + lines
                break
    return to_sites((file, line) for line in lines)


def last_line(code: CodeType) -> Place:
    return code.co_filename, max(line or 0 for _, _, line in code.co_lines())


class Births:
    """The line on which each layer or optimizer was made."""

    def __init__(self) -> None:
        self._places: WeakTable[Place] = WeakTable()

    def note(self, made: object) -> None:
        own_initialisers = {getattr(vars(base).get("__init__"), "__code__", None) for base in type(made).__mro__}
        for frame in user_frames():
            if frame.f_code not in own_initialisers:
                self._places[made] = (frame.f_code.co_filename, frame.f_lineno)
                return

    def living(self) -> list[Any]:
        return [made for made, _ in self._places.items()]

    def place(self, made: object) -> Place | None:
        return self._places.get(made)

    def site(self, made: object) -> Site | None:
        place = self.place(made)
        return to_sites([place])[0] if place else None
