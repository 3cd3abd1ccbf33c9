"""Making a run folder, and appending records to it."""

import contextlib
import itertools
import json
import os
import tempfile
import time
from pathlib import Path

from nndoctor.evidence.records import Record

FORMAT = 1


def create_run_folder(parent: Path) -> Path:
    """A new, empty folder that only its owner can read and that git ignores."""
    parent.mkdir(parents=True, exist_ok=True)
    stamp = time.strftime("%Y-%m-%dT%H%M%S")
    for attempt in itertools.count(1):
        folder = parent.resolve() / (stamp if attempt == 1 else f"{stamp}-{attempt:03}")
        with contextlib.suppress(FileExistsError):
            folder.mkdir(mode=0o700)
            break
    # Inside each run, because `parent` may be a folder that also holds the user's own files.
    (folder / ".gitignore").write_text("*\n")
    return folder


def create_run_folder_or_temporary(parent: Path) -> tuple[Path, str | None]:
    """The folder, and a message for the user if it had to go somewhere else."""
    try:
        return create_run_folder(parent), None
    except OSError as error:
        folder = Path(tempfile.mkdtemp(prefix="nndoctor-"))
        return folder, f"cannot write to {parent} ({error.strerror}), so this run is kept in {folder}"


class RunWriter:
    """One process's file. Each record is one unbuffered write, so the file can be read at any time."""

    def __init__(self, folder: Path, role: str) -> None:
        descriptor, _ = tempfile.mkstemp(prefix=f"{role}-{os.getpid()}-", suffix=".jsonl", dir=folder)
        self._file = os.fdopen(descriptor, "ab", buffering=0)
        self._write_line({"format": FORMAT})

    def write(self, record: Record) -> None:
        self._write_line({"type": type(record).__name__, **vars(record)})

    def close(self) -> None:
        self._file.close()

    def _write_line(self, fields: dict[str, object]) -> None:
        # The standard library keeps NaN and infinity, which faster encoders turn into null.
        self._file.write(json.dumps(fields, default=vars, separators=(",", ":")).encode() + b"\n")
