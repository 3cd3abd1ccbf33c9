"""What the words of a command say: where its source lies, which paths it names, and whether it starts ranks."""

import os
import sys
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from nndoctor.launch.guard.policy import within
from nndoctor.launch.guard.view import View

_LAUNCHERS = {"torchrun", "deepspeed", "mpirun", "mpiexec", "horovodrun", "accelerate-launch"}
_LAUNCHER_PAIRS = {
    ("accelerate", "launch"),
    ("fabric", "run"),
    ("-m", "torch.distributed.run"),
    ("-m", "torch.distributed.launch"),
    ("-m", "accelerate.commands.launch"),
}


def scripts(command: Sequence[str]) -> list[Path]:
    named = [word for word in command if word.endswith((".py", ".sh"))]
    if command[0] == sys.executable:
        named += command[1:2]
    return [Path(word).resolve() for word in named if os.path.isfile(word)]  # noqa: PTH113 - a word may be too long


def has_ranks(command: Sequence[str], environment: Mapping[str, str]) -> bool:
    # What follows the script is its own business: `train.py --strategy deepspeed` launches nothing.
    end = next((index for index, word in enumerate(command) if word.endswith(".py")), len(command))
    names = [Path(word).name for word in command[:end]]
    launched = not (_LAUNCHERS.isdisjoint(names) and _LAUNCHER_PAIRS.isdisjoint(pairwise(names)))
    return launched or environment.get("WORLD_SIZE", "") not in ("", "1")


def into_view(word: str, sources: Sequence[Path], view: View) -> str:
    """`/project/out` and `--out=/project/out` are to mean what `out` means."""
    option, equals, value = ("", "", word) if word.startswith("/") else word.partition("=")
    path = Path(value)
    if not path.is_absolute() or path.parent == Path(sys.executable).parent:
        return word
    if within(Path(os.path.normpath(path)), sources) or within(Path(os.path.realpath(path)), sources):
        return f"{option}{equals}{view.root}{value}"
    return word
