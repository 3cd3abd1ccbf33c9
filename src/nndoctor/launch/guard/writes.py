"""Each kind of write that Python announces: the view is readied for it, or it is refused."""

import os
from pathlib import Path

from nndoctor.launch.guard.policy import Policy, within
from nndoctor.launch.guard.refusals import Refusals
from nndoctor.launch.guard.view import View


def located(name: object, folder: int | None = None) -> Path | None:
    """The absolute path for a name or descriptor, which may be relative to an open folder. None if there is none."""
    try:
        if isinstance(name, int):
            path = Path(f"/proc/self/fd/{name}").readlink()
            return path if path.is_absolute() else None
        if not isinstance(name, str | bytes | os.PathLike):
            return None
        path = Path(os.fsdecode(name))
        if folder is None or folder < 0 or path.is_absolute():
            return path.absolute()
        return Path(f"/proc/self/fd/{folder}").readlink() / path
    except OSError:
        return None


class Writes:
    """A write that would fail anyway is left to fail in its usual way, which programs rely on."""

    def __init__(self, policy: Policy, view: View, refusals: Refusals) -> None:
        self._policy, self._view, self._refusals = policy, view, refusals

    def to_content(self, name: object, *, keep: bool = True) -> None:
        if path := located(name):
            path = self._view.claim(path, keep=keep)
            if path.parent.is_dir() and not path.is_dir() and path not in self._policy.streams:
                self._check(path, in_place=True)

    def to_attributes(self, name: object, folder: int | None = None) -> None:
        if (path := located(name, folder)) and (path := self._view.claim(path)).exists():
            self._check(path, in_place=True)

    def to_entry(self, name: object, folder: int | None = None, *, exists: bool | None = None) -> None:
        """Making, renaming or deleting. `exists` is what the call needs to be so of the name, if anything."""
        path = located(name, folder)
        if path and exists in (None, os.path.lexists(path)):
            path = self._view.claim(path, follow=False)
            if path.parent.is_dir():
                self._check(path, in_place=False)

    def _check(self, path: Path, *, in_place: bool) -> None:
        # The right to a file or folder does not include the right to its name.
        only_inside = not in_place and path in self._policy.writable and not within(path.parent, self._policy.writable)
        if self._policy.may_write(path) and not only_inside:
            return
        if "__pycache__" in path.parts:
            raise PermissionError(f"nndoctor: {path} is not writable under the guard")
        raise self._refusals.of_write(path, in_place=in_place)
