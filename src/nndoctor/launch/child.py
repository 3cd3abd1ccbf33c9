"""The part that runs inside the watched program. It must load nothing heavy before the program does."""

import atexit
import os
import sys
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nndoctor.adapters.session import Session

RUN_FOLDER = "NNDOCTOR_RUN"
BUDGET = "NNDOCTOR_BUDGET"
PLAN = "NNDOCTOR_PLAN"
# NumPy reads its thread settings when it is imported, and programs set them first. So we wait for a framework.
FRAMEWORKS = ("torch", "keras", "sklearn.metrics")

_sessions: list["Session"] = []
_endings: list[Callable[[], None]] = []
_frameworks: list[ModuleType] = []


def join() -> None:
    folder = os.environ.get(RUN_FOLDER)
    if not folder:
        return
    from wrapt import register_post_import_hook

    for name in FRAMEWORKS:
        register_post_import_hook(partial(_imported, folder), name)
    # Registered first, so it runs after the program's own exit handlers.
    atexit.register(_finish)


def _imported(folder: str, framework: ModuleType) -> None:
    """Each framework is joined only once its own import is over: Keras imports torch halfway through."""
    try:
        if not _sessions:
            _begin_session(folder)
            if hasattr(os, "register_at_fork"):
                os.register_at_fork(after_in_child=partial(_after_fork, folder))
        _frameworks.append(framework)
        _sessions[0].attach(framework)
    except Exception as error:
        print(f"nndoctor: could not start, so the program runs unwatched: {error!r}", file=sys.stderr)


def _after_fork(folder: str) -> None:
    _begin_session(folder)
    for framework in _frameworks:
        _sessions[0].attach(framework)
    # The children of `multiprocessing` skip `atexit`, and have exit handlers of their own.
    if util := sys.modules.get("multiprocessing.util"):
        util.register_after_fork(_sessions[0], lambda _: util.Finalize(None, _finish, exitpriority=0))


def _begin_session(folder: str) -> None:
    from pathlib import Path

    from nndoctor.adapters.session import Session

    if plan := os.environ.get(PLAN):
        from nndoctor.launch.checked import CheckedProcess

        process = CheckedProcess(Path(folder), float(os.environ[BUDGET]), plan)
        _sessions[:], _endings[:] = [process.session], [process.finish]
    else:
        session = Session(Path(folder), float(os.environ[BUDGET]))
        _sessions[:], _endings[:] = [session], [lambda: session.close(getattr(sys, "last_value", None))]


def _finish() -> None:
    for end in _endings:
        end()
