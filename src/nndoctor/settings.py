"""Settings, from `[tool.nndoctor]` in the nearest `pyproject.toml`."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from nndoctor.errors import NndoctorError


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    ignore: tuple[str, ...] = ()
    fail_on: Literal["fault", "suspect", "note"] | None = None
    notes: bool = False
    alerts: bool = True
    folder: str = ".nndoctor"
    budget: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.005


def load_settings(start: Path) -> Settings:
    """The settings that apply in the folder `start`. A `folder` that is set is relative to its file."""
    for path in (parent / "pyproject.toml" for parent in (start, *start.parents)):
        if not path.is_file():
            continue
        try:
            table = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("tool", {}).get("nndoctor")
            if table is None:
                continue
            settings = msgspec.convert(table, Settings)
        except (OSError, ValueError, AttributeError, msgspec.ValidationError) as error:
            raise NndoctorError(f"cannot read [tool.nndoctor] in {path}: {error}") from None
        if "folder" in table:
            return msgspec.structs.replace(settings, folder=str(path.parent / Path(settings.folder).expanduser()))
        return settings
    return Settings()
