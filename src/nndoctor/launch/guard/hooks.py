"""The part that runs inside the program: it readies the view for each write, and names what is refused.

The kernel would refuse the same without it, but tells nobody. Only modes, owners and times depend on these hooks alone.
"""

import contextlib
import os
import re
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nndoctor.launch.guard.native import watch_native_writers
from nndoctor.launch.guard.policy import POLICY, Policy, within
from nndoctor.launch.guard.refusals import Refusals
from nndoctor.launch.guard.view import View, has_at_most
from nndoctor.launch.guard.writes import Writes, located

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Linking this many takes a fraction of a second, which a folder that may never be written to is worth.
_UNFOLDED_ON_MKDIR = 10_000


def install() -> None:
    policy = Policy.from_json(os.environ[POLICY])
    view = View(policy)
    sys.path[:] = [str(view.of(Path(entry))) if _is_source(entry, policy) else entry for entry in sys.path]
    hooks = Hooks(policy, view)
    handlers, state = hooks.by_event(), threading.local()

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        # Every `id()` and `sys._getframe()` comes through here.
        if event in handlers and not getattr(state, "busy", False):
            state.busy = True
            try:
                handlers[event](*arguments)
            finally:
                state.busy = False

    sys.addaudithook(audit)
    watch_native_writers()


def _is_source(entry: str, policy: Policy) -> bool:
    """The user's packages can be on the path by their real names, as after `pip install -e`."""
    installed = "-packages" in entry or within(Path(entry), [Path(os.__file__).parent.parent, policy.scratch])
    return within(Path(entry), policy.sources) and not installed


class Hooks:
    def __init__(self, policy: Policy, view: View) -> None:
        self._policy, self._view = policy, view
        self._refusals = Refusals(policy.scratch)
        self._writes = Writes(policy, view, self._refusals)
        self._walked: set[Path] = set()
        self._looked_up: dict[object, object] = {}

    def by_event(self) -> dict[str, Callable[..., object]]:
        content, entry = self._writes.to_content, self._writes.to_entry
        return {
            "open": self._open,
            "sqlite3.connect": self._open_database,
            "os.truncate": lambda path, _: content(path),
            "os.chmod": lambda path, _, folder: self._writes.to_attributes(path, folder),
            "os.chown": lambda path, _, __, folder: self._writes.to_attributes(path, folder),
            "os.utime": lambda path, _, __, folder: self._writes.to_attributes(path, folder),
            "os.setxattr": lambda path, *_: self._writes.to_attributes(path),
            "os.removexattr": lambda path, _: self._writes.to_attributes(path),
            "os.mkdir": self._make_folder,
            "os.symlink": lambda _, path, folder: entry(path, folder, exists=False),
            "os.link": self._link,
            "os.rename": self._rename,
            "os.remove": lambda path, folder: entry(path, folder, exists=True),
            "os.rmdir": self._remove_folder,
            "shutil.rmtree": self._remove_tree,
            "os.chdir": self._enter,
            "subprocess.Popen": lambda _, __, folder, ___: self._enter(folder),
            "os.walk": self._walk,
            "os.fwalk": self._walk,
            "pathlib.Path.walk": self._walk,
            "pathlib.Path.rglob": self._walk,
            "pathlib.Path.glob": lambda top, pattern: self._walk(top) if "**" in str(pattern) else None,
            "os.scandir": self._list,
            "socket.getaddrinfo": lambda host, port, *_: self._looked_up.update({port: host}),
            "socket.connect": self._connect,
            "sys.excepthook": lambda _, __, error, ___: self._explain(error),
            "nndoctor.write": lambda path, keep: content(path, keep=keep),
            "nndoctor.replace": entry,
            "nndoctor.connect": self._refuse_connection,
        }

    def _open(self, path: object, mode: str | None, flags: int) -> None:
        if not flags & _WRITING or isinstance(path, int):
            return
        if flags & os.O_EXCL and flags & os.O_CREAT:
            self._writes.to_entry(path, exists=False)
        else:
            # The event leaves out the `dir_fd` of `os.open`, so there the file may not be the one that it seems.
            self._writes.to_content(path, keep=mode is None or not flags & os.O_TRUNC)

    def _open_database(self, name: object) -> None:
        path = located(name)
        # One outside the view may only be read, so it is left to the kernel.
        if path and ":" not in str(name) and path.is_relative_to(self._view.root):
            self._view.claim(path)

    def _make_folder(self, name: object, _: int, folder: int) -> None:
        self._writes.to_entry(name, folder, exists=False)
        # `makedirs(exist_ok=True)` is often the only warning of a write from native code.
        if (path := located(name, folder)) and path.is_dir() and has_at_most(path, _UNFOLDED_ON_MKDIR):
            self._view.claim(path)

    def _link(self, old: object, new: object, old_folder: int, new_folder: int) -> None:
        # A second name is a way to write to the file.
        self._writes.to_attributes(old, old_folder)
        self._writes.to_entry(new, new_folder, exists=False)

    def _rename(self, old: object, new: object, old_folder: int, new_folder: int) -> None:
        self._writes.to_entry(old, old_folder, exists=True)
        self._writes.to_entry(new, new_folder)

    def _remove_folder(self, name: object, folder: int | None) -> None:
        self._writes.to_entry(name, folder, exists=True)
        self._enter(name, folder)

    def _remove_tree(self, name: object, folder: int | None = None) -> None:
        # Raising here would override `ignore_errors`. Each file is refused in its turn.
        with contextlib.suppress(PermissionError):
            self._remove_folder(name, folder)

    def _enter(self, name: object, folder: int | None = None) -> None:
        if (path := located(name, folder)) and path.is_dir():
            self._view.claim(path)

    def _walk(self, top: object, *_: object) -> None:
        if (path := located(top)) and (path := Path(os.path.realpath(path))).is_relative_to(self._view.root):
            self._walked.add(path)

    def _list(self, name: object) -> None:
        """A walk does not descend into links, and would silently miss the data behind ours."""
        if self._walked and (path := located(name)):
            path = Path(os.path.realpath(path))
            if path.is_dir() and not self._walked.isdisjoint((path, *path.parents)):
                for each in path.iterdir():
                    if self._view.stands_in(each):
                        self._enter(each)

    def _explain(self, error: BaseException) -> None:
        """Native code that we do not know meets the kernel unannounced. Its error usually names the path."""
        if not isinstance(error, PermissionError) and "Permission denied" in str(error):
            for name in re.findall(r"[^\s'\":;,(]*/[^\s'\":;,)]+", str(error)):
                with contextlib.suppress(OSError):
                    path = Path(os.path.realpath(name))
                    if os.access(path if path.exists() else path.parent, os.W_OK):
                        self._writes.to_entry(path)

    def _connect(self, connection: Any, address: Any) -> None:
        import socket

        if connection.family in (socket.AF_INET, socket.AF_INET6) and connection.type == socket.SOCK_STREAM:
            self._refuse_connection(self._looked_up.get(address[1]) or address[0], address[1])

    def _refuse_connection(self, host: object, port: object) -> None:
        if not self._policy.network:
            raise self._refusals.of_connection(host, port)
