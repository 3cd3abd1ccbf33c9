"""Observing a framework's functions without changing what they do, return or raise."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from nndoctor.recording.recorder import Recorder
from nndoctor.recording.sites import OUR_FOLDER

Finish = Callable[[Any], None]
Observer = Callable[..., Finish | None]
"""Called first, with the function's arguments. What it returns is called last, with the result or `RAISED`."""

RAISED = object()


def hide_own_frames(error: BaseException) -> None:
    """Call before a bare `raise`, to leave the traceback as it would be without us."""
    while error.__traceback__ and error.__traceback__.tb_frame.f_code.co_filename.startswith(OUR_FOLDER):
        error.__traceback__ = error.__traceback__.tb_next


def never() -> bool:
    return False


class Patches:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._undo: list[Callable[[], object]] = []

    def observed(
        self, function: Callable[..., Any], measurement: str, observer: Observer, bypass: Callable[[], bool] = never
    ) -> Callable[..., Any]:
        attempt = self._recorder.attempt

        @functools.wraps(function)
        def observed_call(*args: Any, **kwargs: Any) -> Any:
            finish = None if bypass() else attempt(measurement, observer, *args, **kwargs)
            result = RAISED
            try:
                result = function(*args, **kwargs)
            except BaseException as error:
                hide_own_frames(error)
                raise
            finally:
                if finish:
                    attempt(measurement, finish, result)
            return result

        # Keras reads initialisers with `getfullargspec`, which does not follow `__wrapped__`.
        observed_call.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
        return observed_call

    def observe(
        self, owner: Any, name: str, measurement: str, observer: Observer, bypass: Callable[[], bool] = never
    ) -> None:
        self.replace(owner, name, self.observed(getattr(owner, name), measurement, observer, bypass))

    def replace(self, owner: Any, name: str, new: object) -> None:
        inherited, old = name not in vars(owner), vars(owner).get(name)

        def restore() -> None:
            # If a library has since wrapped ours, ours has to stay. A closed recorder makes it do nothing.
            if vars(owner).get(name) is new:
                delattr(owner, name) if inherited else setattr(owner, name, old)

        setattr(owner, name, new)
        self.on_undo(restore)

    def on_undo(self, action: Callable[[], object]) -> None:
        self._undo.append(action)

    def undo(self) -> None:
        while self._undo:
            self._undo.pop()()
