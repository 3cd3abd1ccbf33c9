"""The launcher's own part of a run folder: where it is, and how the program started and ended."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from nndoctor.evidence.reader import RunReader
from nndoctor.evidence.records import Exit, Launch
from nndoctor.evidence.writer import RunWriter, create_run_folder_or_temporary


class Ledger:
    """Making one raises `OSError` only if no folder at all can be written."""

    def __init__(self, parent: Path, command: Sequence[str]) -> None:
        self.folder, self.warning = create_run_folder_or_temporary(parent)
        self.reader = RunReader(self.folder)
        self._writer = RunWriter(self.folder, "launch")
        self._writer.write(Launch(tuple(command), str(Path.cwd())))

    def close(self, status: int, seconds: float) -> None:
        ended = Exit(status, seconds)
        with contextlib.suppress(OSError):
            self._writer.write(ended)
        self._writer.close()
        # The disk may be full, or the folder deleted. The report can still say how the program ended.
        self.reader.records[self.folder] = [ended]
