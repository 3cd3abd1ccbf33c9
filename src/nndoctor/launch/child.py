"""The part that runs inside the watched program. It must load nothing heavy before the program does."""

import atexit
import os
import sys
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nndoctor.adapters.session import Session

RUN_FOLDER = "NNDOCTOR_RUN"
BUDGET = "NNDOCTOR_BUDGET"
# NumPy reads its thread settings when it is imported, and programs set them first. So we wait for a framework.
FRAMEWORKS = ("torch", "keras", "sklearn.metrics")

_sessions: list["Session"] = []


def join() -> None:
    folder = os.environ.get(RUN_FOLDER)
    if not folder:
        return
    from wrapt import register_post_import_hook

    for name in FRAMEWORKS:
        register_post_import_hook(partial(_start, folder), name)
    # Registered first, so it runs after the program's own exit handlers.
    atexit.register(_finish)


def _start(folder: str, _framework: object = None) -> None:
    if _sessions:
        return
    try:
        _begin_session(folder)
    except Exception as error:
        print(f"nndoctor: could not start, so the program runs unwatched: {error!r}", file=sys.stderr)
        return
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=partial(_begin_session, folder))


def _begin_session(folder: str) -> None:
    from pathlib import Path

    from nndoctor.adapters.session import Session

    _sessions[:] = [Session(Path(folder), float(os.environ[BUDGET]))]


def _finish() -> None:
    for session in _sessions:
        session.close(getattr(sys, "last_value", None))
