"""What was refused: noted by the program's processes, and read by the launcher."""

import contextlib
import errno
import json
import shlex
from pathlib import Path

MOST_SHOWN = 10
MOST_NOTED = 200


class Refusals:
    def __init__(self, scratch: Path) -> None:
        self._file = scratch / "refusals.jsonl"
        self._messages: dict[str, None] = {}

    def of_write(self, path: Path, *, in_place: bool) -> PermissionError:
        """The kernel grants only what exists, and making, renaming or deleting a file is a right on its folder."""
        needed = next(each for each in ((path, *path.parents) if in_place else path.parents) if each.exists())
        flag = f"--allow-write {shlex.quote(str(needed))}"
        return self._note(f"the guard refused to let the program change {path}. Allow it with `{flag}`")

    def of_connection(self, host: object, port: object) -> PermissionError:
        return self._note(f"the guard refused a connection to {host}:{port}. Allow it with `--allow-network`")

    def _note(self, message: str) -> PermissionError:
        if message not in self._messages and len(self._messages) < MOST_NOTED:
            self._messages[message] = None
            with contextlib.suppress(OSError), self._file.open("a") as file:
                file.write(json.dumps(message) + "\n")
        return PermissionError(errno.EACCES, f"nndoctor: {message}")

    def read(self) -> list[str]:
        with contextlib.suppress(OSError):
            for line in self._file.read_bytes().splitlines():
                # A process can be killed in the middle of a line.
                with contextlib.suppress(ValueError):
                    self._messages[json.loads(line)] = None
        messages = list(self._messages)
        if len(messages) > MOST_SHOWN:
            messages[MOST_SHOWN:] = ["the guard refused more than is listed here"]
        return messages
