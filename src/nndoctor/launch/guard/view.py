"""A stand-in for the file system, made of links that give way to copies when they are written to.

It mirrors everything from `/` down, so that `../data` and the user's own links lead where they always did. Only the
folders on the way to a write are ever made: each of the others is one link.
"""

import contextlib
import os
import shutil
import sys
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from nndoctor.launch.guard.policy import Policy, within

# Copies serve the writers that we cannot see coming, such as a shell. These bound the time and space that they take.
SMALL_FILE_BYTES = 1 << 20
COPIED_BYTES = 32 << 20
SMALL_FOLDER_ENTRIES = 500
VISITED_ENTRIES = 3000

_MOST_LINKS = 40
_NOT_FILES = (Path("/proc"), Path("/sys"))
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


class View:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self.root = policy.scratch / "view"

    def of(self, real: Path) -> Path:
        return self.root / real.relative_to(real.anchor)

    def create(self) -> None:
        self._unfold(Path("/"), self.root)
        for source in self._policy.sources:
            for folder in reversed((source, *source.parents)):
                # A folder may let us pass without letting us list it.
                if not os.path.lexists(mirrored := self.of(folder)):
                    mirrored.symlink_to(folder)
                if not self.claim(mirrored).is_relative_to(self.root):
                    break
            else:
                self._copy_what_is_small(self.of(source))

    def claim(self, path: Path, *, follow: bool = True, keep: bool = True) -> Path:
        """Make a path of the view safe to write, and give the place that a write to it will reach.

        Without `follow`, a link at its end is itself what changes. Without `keep`, the old content is not needed.
        """
        here, names, links = Path(), deque(path.absolute().parts), 0
        while names:
            name = names.popleft()
            step = here.parent if name == ".." else here / name
            if (names or follow) and self.stands_in(step):
                self._replace(step, keep=keep or bool(names))
            if (names or follow) and links < _MOST_LINKS and (target := _target(step)):
                names.extendleft(reversed(target.parts))
                links += 1
            else:
                here = step
        return here

    def stands_in(self, path: Path) -> bool:
        """Whether this is a link out of the view. Its own name does not tell, because programs rename files."""
        target = _target(path) if path.is_relative_to(self.root) else None
        if not target or not target.is_absolute():
            return False
        if within(target, (self._policy.scratch, *self._policy.direct, *_NOT_FILES)):
            return False
        return os.path.isfile(target) or os.path.isdir(target)  # noqa: PTH112, PTH113 - these never raise

    def _replace(self, link: Path, *, keep: bool) -> None:
        with self._alone():
            if not self.stands_in(link):
                return
            target, ready = link.readlink(), self._policy.scratch / f"ready-{os.urandom(8).hex()}"
            if target.is_dir():
                self._unfold(target, ready)
                _exchange(ready, link)
                return
            if keep:
                shutil.copy2(target, ready)
            else:
                ready.touch()
                shutil.copymode(target, ready)
            ready.replace(link)

    def _unfold(self, real: Path, folder: Path) -> None:
        folder.mkdir()
        scratch = str(self._policy.scratch)
        for entry in _entries(real):
            target = entry.path
            if entry.is_symlink() and (own := _target(Path(target))):
                target = str(self.of(own) if own.is_absolute() else own)
            if entry.path != scratch:
                os.symlink(target, f"{folder}/{entry.name}")  # noqa: PTH211 - a `Path` for each doubles the time

    def _copy_what_is_small(self, top: Path) -> None:
        folders, visits, room = deque([top]), VISITED_ENTRIES, COPIED_BYTES
        while folders and visits > 0:
            folder = self.claim(folders.popleft())
            for entry in list(islice(_entries(folder), visits)):
                visits -= 1
                # A file may be unreadable or gone. Its link then behaves as the file would.
                with contextlib.suppress(OSError):
                    if not self.stands_in(path := Path(entry.path)):
                        continue
                    if path.is_dir():
                        if not _belongs_to_a_tool(path) and has_at_most(path, SMALL_FOLDER_ENTRIES):
                            folders.append(path)
                    # Source is always copied, since `Path(__file__).resolve()` would follow a link out of the view.
                    elif (size := path.stat().st_size) <= min(SMALL_FILE_BYTES, room) or path.suffix == ".py":
                        self._replace(path, keep=True)
                        room -= size

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        """Ranks and loader workers often write to one folder at the same moment."""
        import fcntl

        with (self._policy.scratch / "lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                yield
            finally:
                # Closing is not enough if another thread has forked meanwhile.
                fcntl.flock(lock, fcntl.LOCK_UN)


def has_at_most(folder: Path, entries: int) -> bool:
    return next(islice(_entries(folder), entries, None), None) is None


def _belongs_to_a_tool(folder: Path) -> bool:
    named = folder.name.startswith(".") or folder.name in ("__pycache__", "node_modules", "site-packages")
    return named or any((folder / mark).exists() for mark in ("pyvenv.cfg", "conda-meta"))


def _entries(folder: Path) -> Iterator[os.DirEntry[str]]:
    with contextlib.suppress(PermissionError, FileNotFoundError), os.scandir(folder) as entries:
        yield from entries


def _target(link: Path) -> Path | None:
    try:
        return link.readlink()
    except OSError:
        return None


def _exchange(folder: Path, link: Path) -> None:
    """`rename` will not put a folder over a link, and a loader worker may read from it between two steps."""
    import ctypes

    swap = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if swap and swap(_AT_FDCWD, bytes(folder), _AT_FDCWD, bytes(link), _RENAME_EXCHANGE) == 0:
        folder.unlink()
    else:
        link.unlink()
        folder.rename(link)
