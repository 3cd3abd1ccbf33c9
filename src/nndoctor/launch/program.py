"""From what the user typed to a command."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from nndoctor.errors import NndoctorError


def to_command(words: Sequence[str]) -> list[str]:
    """`train.py args`, `-m module args`, or any command after `--`."""
    first, *rest = words or [""]
    if not first or (first in ("--", "-m") and not rest):
        raise NndoctorError("name the program to watch, as in `nndoctor run train.py --epochs 5`")
    if first == "--":
        if shutil.which(rest[0]):
            return rest
        if not rest[0].endswith(".py"):
            raise NndoctorError(f"cannot run {rest[0]!r}: no such command")
        return to_command(rest)
    if first == "-m" or (Path(first).exists() and not first.endswith(".ipynb")):
        return [sys.executable, *words]
    if first.endswith(".ipynb"):
        raise NndoctorError(f"cannot run {first!r}: in a notebook, put the training inside `with nndoctor.watch():`")
    if shutil.which(first):
        raise NndoctorError(f"{first!r} is a command, not a Python file: write `nndoctor run -- {first} ...`")
    raise NndoctorError(f"cannot run {first!r}: no such file in {Path.cwd()}")
