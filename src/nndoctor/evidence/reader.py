"""Reading a run folder, also while it is being written."""

import json
from pathlib import Path

import msgspec

from nndoctor.errors import NndoctorError
from nndoctor.evidence.records import Gap, Record
from nndoctor.evidence.writer import FORMAT


class RunReader:
    """The records of each process of a run, as far as they have been written."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.records: dict[Path, list[Record]] = {}
        self._offsets: dict[Path, int] = {}

    def refresh(self) -> bool:
        """Read what is new, and say whether there was anything."""
        grew = False
        for path in sorted(self.folder.glob("*.jsonl")):
            try:
                with path.open("rb") as file:
                    file.seek(self._offsets.get(path, 0))
                    # A line without its end is still being written, or was cut by a kill.
                    lines = [line for line in file if line.endswith(b"\n")]
            except OSError as error:
                raise NndoctorError(f"cannot read {path}: {error.strerror}") from None
            self._offsets[path] = self._offsets.get(path, 0) + sum(map(len, lines))
            records = (_parse(line, path) for line in lines if line.strip())
            self.records.setdefault(path, []).extend(record for record in records if record)
            grew = grew or bool(lines)
        return grew


def _parse(line: bytes, path: Path) -> Record | None:
    try:
        fields = json.loads(line)
        if "format" not in fields:
            return msgspec.convert(fields, Record.types[fields["type"]])
        if fields["format"] > FORMAT:
            raise NndoctorError(
                f"{path} has format {fields['format']}, and this nndoctor reads up to {FORMAT}: upgrade it"
            )
    except (ValueError, KeyError, TypeError, RecursionError, msgspec.ValidationError) as error:
        return Gap("run file", f"a damaged line of {path.name} was skipped ({type(error).__name__}: {error})")
    return None


def find_run(given: Path | None, parent: Path) -> Path:
    """The run folder that `given` names, by path or by name. Without it, or for a folder of runs, the latest."""
    if given is not None and not given.exists() and (parent / given).exists():
        given = parent / given
    place = parent if given is None else given
    if not place.is_dir():
        problem = "is not a folder" if place.exists() else "does not exist"
        raise NndoctorError(f"no run to report: {place} {problem}. Record one with `nndoctor run train.py`")
    launches = [*place.glob("launch-*.jsonl")] or [*place.glob("*/launch-*.jsonl")]
    if not launches:
        raise NndoctorError(f"no run to report in {place}. Record one with `nndoctor run train.py`")
    return max((path.parent.resolve() for path in launches), key=lambda folder: folder.name)
