"""The launcher's side of the guard: one scratch folder, from its making to its removal."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from nndoctor.errors import NndoctorError
from nndoctor.launch.guard.command import has_ranks, into_view, scripts
from nndoctor.launch.guard.environment import cache_variables, without_trackers, writable_caches
from nndoctor.launch.guard.kernel import confined, uncovered
from nndoctor.launch.guard.policy import POLICY, SHARED_MEMORY, VIEW, Policy
from nndoctor.launch.guard.refusals import Refusals
from nndoctor.launch.guard.view import View
from nndoctor.launch.guard.writes import located


@dataclass(frozen=True)
class Permissions:
    write: tuple[Path, ...] = ()
    network: bool = False
    unguarded: bool = False
    """Run even though something is `uncovered`. Whatever can be enforced still is."""


class Guard:
    def __init__(self, policy: Policy, permissions: Permissions) -> None:
        self._policy, self._permissions = policy, permissions
        self._refusals = Refusals(policy.scratch)
        self.view = View(policy)

    def refusals(self) -> list[str]:
        return self._refusals.read()

    @contextlib.contextmanager
    def running(self, command: Sequence[str], environment: Mapping[str, str]) -> Iterator[subprocess.Popen[bytes]]:
        """Start the program. Nothing that it starts outlives this block."""
        from nndoctor.launch.guard.descendants import ending_descendants

        words = [into_view(word, self._policy.sources, self.view) for word in command]
        folder, temporary = self.view.of(self._policy.sources[0]), self._policy.scratch / "tmp"
        temporary.mkdir(exist_ok=True)
        variables = {
            **environment,
            **without_trackers(environment, temporary, network=self._permissions.network),
            **cache_variables(environment, self._policy.writable, self.view),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary)),
            "PWD": str(folder),
            "PYTHONDONTWRITEBYTECODE": "1",
            POLICY: self._policy.to_json(),
            VIEW: json.dumps([str(self.view.root), "/"]),
        }
        with ending_descendants():
            yield confined(self._policy, lambda: subprocess.Popen(words, cwd=folder, env=variables, close_fds=False))


@contextlib.contextmanager
def guarded(command: Sequence[str], permissions: Permissions, run_folder: Path) -> Iterator[Guard]:
    if os.name != "posix":
        raise NndoctorError("the guard needs Linux or macOS. On Windows, use WSL, or `nndoctor run`")
    if (gap := uncovered()) and not permissions.unguarded:
        raise NndoctorError(f"{gap} To run all the same, add --unguarded")
    with contextlib.ExitStack() as stack:
        try:
            scratch = Path(tempfile.mkdtemp(prefix="nndoctor-")).resolve()
            stack.callback(_remove, scratch)
            guard = Guard(_policy(command, permissions, run_folder, scratch), permissions)
            guard.view.create()
            for script in scripts(command):
                guard.view.claim(guard.view.of(script))
        except OSError as error:
            raise NndoctorError(f"cannot set up the guard: {error}") from None
        # Read once more before their file goes, so that they can be asked for afterwards.
        stack.callback(guard.refusals)
        yield guard


def _policy(command: Sequence[str], permissions: Permissions, run_folder: Path, scratch: Path) -> Policy:
    sources = tuple(dict.fromkeys([Path.cwd(), *(script.parent for script in scripts(command))]))
    allowed = [_existing(path.expanduser().resolve()) for path in permissions.write]
    return Policy(
        scratch=scratch,
        sources=sources,
        writable=(run_folder.resolve(), *allowed, *writable_caches(sources)),
        # Who allows `/tmp` for a log does not mean the checkpoints in `/tmp/project` to be replaced.
        direct=tuple(path for path in allowed if path not in sources[0].parents),
        streams=tuple(path for path in map(located, (1, 2)) if path and path.is_file()),
        shared_memory=not any(source.is_relative_to(SHARED_MEMORY) for source in sources),
        network=permissions.network or has_ranks(command, os.environ),
        started=time.time(),
    )


def _existing(path: Path) -> Path:
    """The kernel can only grant what exists."""
    if not path.exists():
        if path.suffix:
            raise NndoctorError(f"{path} does not exist yet, so allow its folder: `--allow-write {path.parent}`")
        path.mkdir(parents=True)
    return path


def _remove(scratch: Path) -> None:
    shutil.rmtree(scratch, ignore_errors=True)
    # What is left lies in folders that the program made read-only. `TemporaryDirectory` would mend that too, but
    # before Python 3.11.8 it follows links to do so.
    for parent, folders, _ in os.walk(scratch):
        for folder in (Path(parent, name) for name in folders):
            if not folder.is_symlink():
                with contextlib.suppress(OSError):
                    folder.chmod(0o700)
    shutil.rmtree(scratch, ignore_errors=True)
