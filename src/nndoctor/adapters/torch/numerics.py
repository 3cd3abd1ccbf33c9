"""Reading each step's loss, noticing a NaN in it or in the gradients before the update, and finding its origin."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager

import torch
from torch import Tensor

from nndoctor.adapters.torch.examination import Examination
from nndoctor.adapters.torch.inventory import Inventory
from nndoctor.adapters.torch.origin import Origin
from nndoctor.adapters.torch.replay import RecentCalls, replay, replay_step
from nndoctor.adapters.torch.steps import Step
from nndoctor.adapters.torch.tensors import is_readable, read_data
from nndoctor.adapters.torch.trace import Trace
from nndoctor.evidence.records import NonFiniteUntraced, Site
from nndoctor.recording.bad_data import bad_variables
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.weak_table import WeakTable

MOST_INQUIRIES = 3
# A NaN flows back into every earlier layer, so biases and one early weight matrix are nearly sure to show it.
SMALL_TENSOR = 4096
MOST_SENTINELS = 8
LOSSES_PER_TRANSFER = 64


def all_finite(gradients: Iterable[Tensor | None]) -> bool:
    readable = [each for each in gradients if each is not None and each.is_cpu and is_readable(each)]
    vectors = [each for each in readable if each.ndim == 1]
    parts = [each for each in readable if each.ndim != 1] + ([torch.cat(vectors)] if vectors else [])
    # A sum is the quickest test, but it can overflow by itself.
    return all(math.isfinite(each.sum().item()) or each.isfinite().all() for each in parts)


class Numerics:
    def __init__(
        self,
        recorder: Recorder,
        inventory: Inventory,
        recent: RecentCalls,
        tracing: Callable[[], AbstractContextManager[Trace]],
    ) -> None:
        self._recent = recent
        self._recorder = recorder
        self._inventory = inventory
        self._tracing = tracing
        self._sentinels: dict[int, WeakTable[None]] = {}
        self._loss_code: dict[int, tuple[Site, ...]] = {}
        self._broken: set[int] = set()
        self._inquiries: Counter[int] = Counter()
        self._on_device: list[tuple[int, int, Tensor]] = []

    def note_loss(self, objective: int, loss: Tensor) -> bool:
        """Whether it is finite, as far as can be said without waiting for a device."""
        if not is_readable(loss) or not loss.numel():
            return True
        if not loss.is_cpu:
            self._on_device.append((objective, self._recorder.step, loss.detach().float().mean()))
            if len(self._on_device) >= LOSSES_PER_TRANSFER or self._recorder.sampler.due:
                self.flush()
            return True
        value = loss.item() if loss.numel() == 1 else loss.detach().mean().item()
        self._recorder.curves.add(objective, self._recorder.step, value)
        return math.isfinite(value)

    def flush(self) -> None:
        pending, self._on_device = self._on_device, []
        if pending:
            values = torch.stack([loss.to(pending[0][2].device) for _, _, loss in pending]).tolist()
            for (objective, step, _), value in zip(pending, values, strict=True):
                self._recorder.curves.add(objective, step, value)

    def learn(self, objective: int, leaves: list[Tensor], examination: Examination | None) -> None:
        """From a sampled pass: which gradients to look at on every step, and what the loss code is able to do."""
        ordered = sorted(filter(is_readable, leaves), key=self._inventory.identify)
        small = [each for each in ordered if each.numel() <= SMALL_TENSOR]
        # Vectors are joined and summed at once, where each matrix is a call of its own.
        small = [each for each in small if each.ndim <= 1] or small
        small = small[:: -(-len(small) // MOST_SENTINELS) or 1]
        self._sentinels.setdefault(objective, WeakTable()).clear()
        for tensor in small + [each for each in ordered[:1] if each.numel() <= 64 * SMALL_TENSOR]:
            self._sentinels[objective][tensor] = None
        if examination:
            self._loss_code[objective] = tuple(site for node in examination.wiring.fragile for site in node.sites[:1])

    def forget(self, tensor: Tensor) -> None:
        for sentinels in self._sentinels.values():
            sentinels.discard(tensor)

    def gradients_finite(self, objective: int) -> bool:
        sentinels = self._sentinels.get(objective)
        return sentinels is None or all_finite([tensor.grad for tensor, _ in sentinels.items()])

    def judge(
        self,
        objective: int,
        loss_finite: bool,
        gradients_finite: bool,
        examination: Examination | None,
        recorded: Step | None,
    ) -> None:
        """Look into the step on which an objective stops being finite."""
        if loss_finite and gradients_finite:
            self._broken.discard(objective)
            return
        if objective in self._broken or self._inquiries[objective] >= MOST_INQUIRIES:
            return
        self._broken.add(objective)
        self._inquiries[objective] += 1
        origin = examination.origin(objective) if examination else None
        self._recorder.emit(origin or self._replay(objective, recorded, backward=loss_finite))
        self._recorder.sampler.request()

    def _replay(self, objective: int, recorded: Step | None, *, backward: bool) -> Origin:
        step, calls = self._recorder.step, self._recent.calls
        if torch.distributed.is_available() and torch.distributed.is_initialized():
            return NonFiniteUntraced(objective, step, "a replay on one rank could stall the others")
        for call in reversed(calls) if backward else calls:
            if origin := replay(objective, step, call, self._tracing, backward=backward):
                return origin
        if recorded and (origin := replay_step(objective, step, recorded, self._tracing)):
            return origin
        fragile = self._loss_code.get(objective)
        # With a sound model and loss code that cannot make a NaN, it must have come in with the targets.
        rows = {
            tensor.shape[0] for call in calls for tensor in call.inputs[0] if isinstance(tensor, Tensor) and tensor.ndim
        }
        suspects = bad_variables(read_data)
        if suspects and (fragile == () or any(bad.shape[0] in rows for bad in suspects)):
            return suspects[0].record(objective, step, ())
        if not calls:
            return NonFiniteUntraced(objective, step, "there was no eager model call to replay", fragile or ())
        direction = "backward" if backward else "forward"
        reason = f"the model's own {direction} pass is finite, so it was born in the loss code"
        return NonFiniteUntraced(objective, step, reason, fragile or ())
