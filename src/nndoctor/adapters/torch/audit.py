"""Following gradients and weights through stretches of the loop. It goes by contents: there are many ways to clear."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from torch import Tensor, optim

from nndoctor.adapters.torch.inventory import Inventory, owned
from nndoctor.adapters.torch.tensors import can_sample, in_one_transfer, is_readable, spread_sample, to_array
from nndoctor.evidence.records import Clipping, LoopEvent, Site
from nndoctor.recording.arrays import Array, cosine
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.samples import SampleLog
from nndoctor.recording.sites import user_site

# A window ends after this many updates for each objective, or this many passes if updates are rare.
WINDOW_UPDATES = 4
WINDOW_PASSES = 64
WINDOW_SPACING = 6
# Clipping and unscaling change a gradient's length, and leave its direction.
SAME_DIRECTION = 0.9999


@dataclass
class _State:
    weights: Array
    gradient: Array | None
    """None unless it is finite and not all zero."""


def _differ(first: Array | None, second: Array | None) -> bool:
    return (first is None) != (second is None) or (
        first is not None and second is not None and first.tobytes() != second.tobytes()
    )


class Audit:
    def __init__(self, recorder: Recorder, inventory: Inventory, samples: SampleLog) -> None:
        self.active = False
        self._recorder = recorder
        self._inventory = inventory
        self._samples = samples
        self._window = 0
        self._next_step = 0
        self._passes = self._updates = 0
        self._states: dict[int, _State] = {}
        self._rewritten: set[int] = set()
        self._unread: set[int] = set()
        self._last: Literal["backward", "update", "clear"] | None = None
        self._stepping: int | None = None
        self._introduced: set[object] = set()

    def consider(self, actor: object) -> None:
        """Open a window for an objective or optimizer that is new, and otherwise ever more rarely."""
        new = actor not in self._introduced and len(self._introduced) < 256
        if new:
            self._introduced.add(actor)
        if not (new or (not self.active and self._recorder.step >= self._next_step and self._recorder.sampler.due)):
            return
        if len(self._introduced) <= 8 or self._recorder.sampler.affordable:
            self._window += not self.active
            self.active, self._passes, self._updates = True, 0, 0

    def before_backward(self, leaves: Iterable[Tensor]) -> None:
        # Here even a change of length is the program's own doing, as when it decays gradients to get momentum.
        self._compare(self._look([*leaves, *self._inventory.describe_optimizers()]), None, same_direction=math.inf)
        if self._rewritten:
            self._emit("clear", None, self._rewritten, rewritten=True)
        self._rewritten = set()

    def after_backward(self, objective: int | None, *, finite: bool) -> set[int]:
        """Gives the parameters that got a gradient."""
        before, self._states = self._states, self._look()
        given = {
            each
            for each, now in self._states.items()
            if now.gradient is not None and each in before and _differ(before[each].gradient, now.gradient)
        }
        # A scaler drops a step with any overflow, and the parts of it that are finite are not thereby wasted.
        self._emit("backward", user_site(), given if finite else (), objective=objective)
        self._passes += 1
        if self._passes >= WINDOW_PASSES or self._updates >= WINDOW_UPDATES * self._recorder.objectives_in_turn:
            self._close()
        return given

    def cleared(self) -> None:
        self._compare(self._look(), user_site())

    def clipping(self, *, scaled: bool) -> None:
        self.cleared()
        if self._last:
            after = "backward" if self._unread else self._last
            self._recorder.emit(Clipping(self._recorder.step, user_site(), after, scaled))

    def before_update(self, optimizer: int) -> None:
        self._compare(self._look(self._inventory.describe_optimizers()), None)
        self._stepping = optimizer

    def after_update(self, optimizer: optim.Optimizer) -> None:
        before, self._states = self._states, self._look()
        mine = {self._inventory.identify(each) for each in owned(optimizer)} & before.keys() & self._states.keys()
        read = [each for each in mine if before[each].gradient is not None]
        self._emit_update(before, read, self._inventory.optimizer_id(optimizer))
        self._stepping = None
        if self._updates == 1:
            # This may be the run's only update, and the model gone by the time that the program ends.
            self.note_movement(self._recorder.step)
        if self._updates >= WINDOW_PASSES:
            self._close()

    def _compare(self, now: dict[int, _State], site: Site | None, same_direction: float = SAME_DIRECTION) -> None:
        """Account for what the program did since our last look. An update is taken to come before a clear."""
        before, self._states = self._states, now
        both = [(each, before[each], now[each]) for each in before.keys() & now.keys()]
        if changed := [each for each, old, new in both if _differ(old.weights, new.weights)]:
            self._emit_update(before, [each for each in changed if before[each].gradient is not None], self._stepping)
        if removed := [each for each, old, new in both if old.gradient is not None and new.gradient is None]:
            self._emit("clear", site, removed)
        self._rewritten.difference_update(removed)
        self._rewritten.update(
            each
            for each, old, new in both
            if new.gradient is not None
            and _differ(old.gradient, new.gradient)
            and (old.gradient is None or cosine(old.gradient, new.gradient) < same_direction)
        )

    def _emit_update(self, before: dict[int, _State], read: list[int], optimizer: int | None) -> None:
        ascent = None
        if read:
            change = np.concatenate([self._states[each].weights - before[each].weights for each in read])
            ascent = cosine(change, np.concatenate([before[each].gradient for each in read]))
        rewritten = not self._rewritten.isdisjoint(read)
        self._rewritten.difference_update(read)
        site = user_site() if optimizer else None
        self._emit("update", site, read, optimizer=optimizer, rewritten=rewritten, ascent=ascent)
        self._updates += 1

    def _emit(
        self, kind: Literal["backward", "update", "clear"], site: Site | None, parameters: Iterable[int], **more: Any
    ) -> None:
        self._last = kind
        self._unread = self._unread.union(parameters) if kind == "backward" else self._unread.difference(parameters)
        self._recorder.emit(LoopEvent(self._window, self._recorder.step, kind, site, tuple(sorted(parameters)), **more))

    def _look(self, more: Iterable[Tensor] = ()) -> dict[int, _State]:
        """Sample every parameter in the window, and bring the samples over in one transfer."""
        living = self._inventory.tensors()
        tensors = {each: living[each] for each in self._states if each in living}
        tensors |= {self._inventory.identify(each): each for each in more if each.is_leaf and can_sample(each)}
        gradients = {each: tensor.grad for each, tensor in tensors.items()}
        gradients = {each: grad for each, grad in gradients.items() if grad is not None and is_readable(grad)}
        parts = [spread_sample(tensor) for tensor in (*tensors.values(), *gradients.values()) if tensor is not None]
        arrays = in_one_transfer(parts)
        live = {
            each: array
            for each, array in zip(gradients, arrays[len(tensors) :], strict=True)
            if 0 < np.abs(array).max() < np.inf
        }
        return {each: _State(array, live.get(each)) for each, array in zip(tensors, arrays, strict=False)}

    def note_movement(self, step: int) -> None:
        tensors = {each: tensor for each, tensor in self._inventory.tensors().items() if can_sample(tensor)}

        def fingerprint(parameter: int) -> bytes:
            # The norm notices the few rows of an embedding that a sample misses; the sample, the smallest change.
            weights = tensors[parameter].detach()
            return to_array(spread_sample(weights)).tobytes() + to_array(weights.norm()).tobytes()

        self._samples.weights(step, tensors, fingerprint)

    def _close(self) -> None:
        self.note_movement(self._recorder.step - 1)
        self.active = False
        self._next_step = self._recorder.step * WINDOW_SPACING
        self._states, self._rewritten, self._unread, self._last = {}, set(), set(), None
