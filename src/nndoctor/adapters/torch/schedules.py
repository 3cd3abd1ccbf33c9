"""Learning rates, and the schedulers that set them."""

import math
from typing import Any

from torch import optim

from nndoctor.adapters.torch.inventory import Inventory, births, setting
from nndoctor.evidence.records import Rate, Schedule
from nndoctor.recording.patches import RAISED, Finish
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.weak_table import WeakTable

MOST_OPTIMIZERS = 4
_LENGTHS = ("total_steps", "T_max", "total_iters")


class Schedules:
    def __init__(self, recorder: Recorder, inventory: Inventory) -> None:
        self._recorder = recorder
        self._inventory = inventory
        self._schedulers: WeakTable[None] = WeakTable()
        self._latest: dict[int, Schedule] = {}
        self._resumed_at: WeakTable[float | None] = WeakTable()

    def making(self, scheduler: Any, /, *_: Any, **__: Any) -> Finish:
        births.note(scheduler)

        def finish(result: Any) -> None:
            # The parts of a chain or a sequence wait for their turn.
            for part in getattr(scheduler, "_schedulers", ()):
                self._schedulers.discard(part)
            if result is not RAISED:
                self._schedulers[scheduler] = None
                self._read_schedulers()

        return finish

    def resuming(self, optimizer: optim.Optimizer, /, *_: Any, **__: Any) -> Finish:
        return lambda _: self._resumed_at.__setitem__(optimizer, setting(optimizer, "lr"))

    def sample(self) -> None:
        self._read_schedulers()
        for optimizer, known in self._inventory.optimizers()[-MOST_OPTIMIZERS:]:
            if (rate := setting(optimizer, "lr")) is not None:
                updates, schedule = self._inventory.updates[known], self._latest.get(known)
                self._recorder.emit(
                    Rate(known, self._recorder.step, rate, updates, schedule, self._resumed_at.get(optimizer))
                )

    def _read_schedulers(self) -> None:
        """Of several on one optimizer, the one that has been advanced most speaks for it."""
        schedules = [(_unwrapped(each.optimizer), _describe(each)) for each, _ in self._schedulers.items()]
        for optimizer, schedule in sorted(schedules, key=lambda pair: pair[1].ticks or 0):
            self._latest[self._inventory.optimizer_id(optimizer)] = schedule


def _unwrapped(optimizer: optim.Optimizer) -> optim.Optimizer:
    """Trainers hand schedulers a wrapper, whose updates are made by the optimizer inside."""
    inner = vars(optimizer).get("optimizer", vars(optimizer).get("_optimizer"))
    return inner if isinstance(inner, optim.Optimizer) else optimizer


def _describe(scheduler: Any) -> Schedule:
    settings = vars(scheduler)
    ticks = vars(settings["_schedulers"][0]) if "last_epoch" not in settings else settings
    return Schedule(
        type(scheduler).__name__,
        births.site(scheduler),
        ticks=math.ceil(ticks.get("last_epoch", 0)),
        planned=next((int(settings[name]) for name in _LENGTHS if isinstance(settings.get(name), int | float)), None),
        base=setting(scheduler.optimizer, "max_lr") or setting(scheduler.optimizer, "initial_lr"),
        adapts=isinstance(scheduler, optim.lr_scheduler.ReduceLROnPlateau),
    )
