"""The policy as Landlock rules. Linux only."""

import ctypes
import os
from collections.abc import Iterator
from pathlib import Path

from landlock import FSAccess, Ruleset
from landlock.plumbing import RulesetAttr, get_create_ruleset

from nndoctor.launch.guard.policy import SHARED_MEMORY, Policy

_READING = FSAccess.EXECUTE | FSAccess.READ_FILE | FSAccess.READ_DIR | FSAccess.IOCTL_DEV
_CONTENT = FSAccess.WRITE_FILE | FSAccess.TRUNCATE
_CONNECT_TCP, _FIRST_WITH_TCP = 1 << 1, 4


def restrict_this_thread(policy: Policy, version: int) -> None:
    writing = FSAccess.all() & ~_READING
    ruleset = Ruleset(writing) if policy.network or version < _FIRST_WITH_TCP else _OfflineRuleset(writing)
    try:
        for path in (policy.scratch, *policy.writable):
            if path.exists():
                ruleset.allow(path, rules=writing if path.is_dir() else writing & _CONTENT)
        # CUDA does not start unless it can name its threads in /proc.
        ruleset.allow(*_devices(), Path("/proc"), *policy.streams, rules=writing & _CONTENT)
        if policy.shared_memory and SHARED_MEMORY.is_dir():
            ruleset.allow(SHARED_MEMORY, rules=writing & (_CONTENT | FSAccess.MAKE_REG | FSAccess.REMOVE_FILE))
        ruleset.apply()
    finally:
        os.close(ruleset._fd)


def _devices() -> Iterator[Path]:
    """One by one, since a right on /dev would reach disks and all of shared memory."""
    for path in Path("/dev").iterdir():
        if not path.is_symlink() and path != SHARED_MEMORY and (path.is_char_device() or path.is_dir()):
            yield path


class _OfflineRuleset(Ruleset):  # type: ignore[misc]
    """The package has no network rules. A second ruleset for them would refuse every move between folders."""

    def __post_init__(self) -> None:
        handled = (ctypes.c_uint64 * 2)(self.restrict_rules, _CONNECT_TCP)
        pointer = ctypes.cast(handled, ctypes.POINTER(RulesetAttr))
        object.__setattr__(self, "_fd", get_create_ruleset()(pointer, ctypes.sizeof(handled), 0))
