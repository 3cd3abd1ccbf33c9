"""Declaring a rule, and finding them all."""

import functools
import importlib
import pkgutil
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from nndoctor.evidence.records import Change, Record
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding

Check = Callable[[Run], Iterator[Finding]]

POOR_PROGRESS = frozenset(
    {
        "cannot-fit-tiny-set",
        "constant-predictions",
        "initial-loss-too-high",
        "loss-flat",
        "loss-oscillating",
        "loss-rising",
        "loss-spike",
        "overfitting",
        "underfitting",
    }
)
SIDE_EFFECTS = frozenset(
    {
        "class-imbalance",
        "dead-units",
        "exploding-gradients",
        "learning-rate-too-high",
        "learning-rate-too-low",
        "no-nonlinearity",
        "saturated-units",
        "stopped-too-early",
        "targets-not-scaled",
        "too-much-regularization",
        "vanishing-gradients",
    }
)
"""Causes that are told by a poor result. Another fault may have brought on the result, or the state itself."""
POOR_TRAINING = POOR_PROGRESS | SIDE_EFFECTS
BLOW_UPS = frozenset({"exploding-gradients", "learning-rate-too-high", "targets-not-scaled"})
NOT_FINITE = frozenset({"loss-not-finite", "non-finite-operation"})
NO_GRADIENT = frozenset({"weights-never-updated", "graph-cut"})


class NotCheckedError(Exception):
    """Raised by a rule whose evidence is there and too thin. Missing evidence is never a pass."""


@dataclass(frozen=True)
class Rule:
    id: str
    family: str
    page: str
    """Its module's docstring: one line on what it finds, then Markdown."""
    check: Check
    needs: Collection[type[Record]]
    explains: Collection[str]
    live: bool
    tries: Change | None

    @property
    def summary(self) -> str:
        return self.page.partition("\n")[0]

    @property
    def is_symptom(self) -> bool:
        return self.family == "symptoms"


def rule(
    *,
    needs: Collection[type[Record]],
    explains: Collection[str] = (),
    live: bool = True,
    tries: Change | None = None,
) -> Callable[[Check], Rule]:
    """`explains` are the rules that are folded under this one. With `live=False` it raises no alert during a run.

    `tries` is the trial by which `check` settles its findings.
    """

    def declare(check: Check) -> Rule:
        *_, family, name = check.__module__.split(".")
        page = sys.modules[check.__module__].__doc__ or ""
        return Rule(name.replace("_", "-"), family, page.strip(), check, needs, explains, live, tries)

    return declare


@functools.cache
def all_rules() -> dict[str, Rule]:
    found = []
    for module in pkgutil.walk_packages([str(Path(__file__).parent)], f"{__package__}."):
        declared = getattr(importlib.import_module(module.name), module.name.rpartition(".")[2], None)
        if isinstance(declared, Rule):
            found.append(declared)
    return {each.id: each for each in found}
