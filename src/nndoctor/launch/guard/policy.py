"""What the program may do. The launcher decides it, and the kernel and the program's own hooks both enforce it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

POLICY = "NNDOCTOR_GUARD"
VIEW = "NNDOCTOR_VIEW"
SHARED_MEMORY = Path("/dev/shm")
_DEVICES = (Path("/dev"), Path("/proc"))


def within(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


@dataclass(frozen=True)
class Policy:
    scratch: Path
    sources: tuple[Path, ...]
    """The working folder, and those of the scripts."""
    writable: tuple[Path, ...]
    direct: tuple[Path, ...]
    """Where the user wants writes to arrive, so that the view must not catch them."""
    streams: tuple[Path, ...]
    """The files that our output was sent to, which the program reaches as `/dev/stdout` and `/dev/stderr`."""
    shared_memory: bool
    network: bool
    started: float

    def may_write(self, path: Path) -> bool:
        if within(path, (self.scratch, *self.writable)):
            return True
        if path.is_relative_to(SHARED_MEMORY):
            # People keep data sets there too. The kernel cannot tell those from the program's own segments.
            older = path.exists() and path.stat().st_ctime < self.started
            return self.shared_memory and path.parent == SHARED_MEMORY and not older
        return within(path, _DEVICES)

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=str)

    @classmethod
    def from_json(cls, text: str) -> "Policy":
        fields = json.loads(text)
        paths = {name: tuple(map(Path, fields[name])) for name in ("sources", "writable", "direct", "streams")}
        return cls(**fields | paths | {"scratch": Path(fields["scratch"])})
