"""The `Replica` for PyTorch."""

import contextlib
import sys
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import torch
from torch import Tensor, nn, optim
from torch.nn.modules.batchnorm import _NormBase
from torch.utils.data import DataLoader

from nndoctor.adapters.torch.fields import Fields
from nndoctor.adapters.torch.inventory import Inventory, births, owned
from nndoctor.adapters.torch.precise import in_float64
from nndoctor.adapters.torch.steps import Constant, Result, Step
from nndoctor.adapters.torch.tensors import to_array
from nndoctor.adapters.torch_operations import torch_operations
from nndoctor.recording.arrays import Array
from nndoctor.recording.operations import Operation
from nndoctor.recording.replica import Batch, Precise, Recorded, Setting, UnfitError
from nndoctor.recording.sites import Place, is_users, user_places

DEFAULT_RATE = 0.01


class TorchReplica:
    def __init__(self, step: Step, fields: Fields, loss: float, trained: list[Tensor], inventory: Inventory) -> None:
        self.recorded = Recorded()
        self.inputs, self.target = fields.inputs, fields.target
        self.loss = loss
        self.rate = 0.0
        self.clip: float | None = None
        sizes = {each.batch_size for each in births.living() if isinstance(each, DataLoader)}
        self.rows_first = fields.rows in sizes and sizes.isdisjoint(fields.constants[0].tensor.shape[1:2])
        self._step, self._fields, self._inventory = step, fields, inventory
        self._trained = {inventory.identify(each): each for each in trained}
        roots = [each.function for each in step.calls if isinstance(each.function, nn.Module)]
        self._modes = {module: module.training for root in roots for module in root.modules()}
        self._state = [*trained, *(each for module in self._modes for each in module.buffers(recurse=False))]
        self._weights = {"first": self._copy_state()}
        self._second: Tensor | None = None
        self._groups: dict[optim.Optimizer, list[dict[str, Any]]] = {}
        self._optimizers: list[optim.Optimizer] = []
        self._setting = Setting(0)
        for _, constant in step.constants():
            constant.tensor = constant.tensor.clone()
        compared = [each for each in fields.comparison.leaves if isinstance(each, Result)] if fields.comparison else []
        outputs = step.model_outputs()
        self._prediction = Step(step.calls, *(compared or outputs or step.results)[:1])
        self._outputs = Step(step.calls, *outputs) if outputs else self._prediction

    def add(self, step: Step) -> None:
        self.recorded.offered += 1
        if batch := self._fields.read(step):
            self.recorded.add(batch)
        if self.recorded.offered == 2:
            self._second = self._state[0].detach().clone()

    def note_optimizers(self) -> None:
        """Each group gets the highest rate that it has had, which is the end of a warm-up."""
        trained = set(map(id, self._trained.values()))
        for optimizer, _ in self._inventory.optimizers():
            if optimizer not in self._groups and trained.isdisjoint(map(id, owned(optimizer))):
                continue
            if optimizer not in self._groups:
                mine = set(map(id, owned(optimizer)))
                self._groups = {k: v for k, v in self._groups.items() if mine.isdisjoint(map(id, owned(k)))}
            kept = self._groups.setdefault(optimizer, [dict(each, lr=0.0) for each in optimizer.param_groups])
            for group, now in zip(kept, optimizer.param_groups, strict=False):
                group["lr"] = max(group["lr"], float(now.get("lr") or 0))

    def _copy_state(self) -> list[Tensor]:
        return [each.detach().clone() for each in self._state]

    def take_over(self) -> None:
        for optimizer in self._groups:
            optimizer.state.clear()
        for each in self._trained.values():
            each.requires_grad_().grad = None
        self._weights["last"] = self._copy_state()
        self.rate = max((each["lr"] for groups in self._groups.values() for each in groups), default=0.0)
        if not self.rate or any(isinstance(each, optim.LBFGS) for each in self._groups):
            self._groups, self.rate = {}, self._rate_by_hand()

    def _rate_by_hand(self) -> float:
        """What plain descent would need for the program's first update."""
        self.load("first")
        with torch.enable_grad():
            (gradient,) = torch.autograd.grad(self._step.run({})[0].mean(), self._state[:1])
        rate = 0.0 if self._second is None else float((self._second - self._state[0].detach()).norm() / gradient.norm())
        return rate if 0 < rate < float("inf") else DEFAULT_RATE

    def first_weights(self) -> Sequence[Array]:
        return [to_array(each) for each in self._weights["first"][: len(self._trained)]]

    def load(self, weights: Literal["first", "last"]) -> None:
        for tensor, values in zip(self._state, self._weights[weights], strict=True):
            tensor.data.copy_(values)

    def start(self, setting: Setting) -> None:
        self.load("first")
        self._setting = setting
        for known, gain in setting.gains.items():
            if known in self._trained:
                self._trained[known].data *= gain

        def adjusted(group: dict[str, Any]) -> dict[str, Any]:
            bare = {} if setting.regularised else {"weight_decay": 0.0}
            return group | bare | {"lr": group["lr"] * setting.rate / self.rate}

        if setting.adam or not self._groups:
            kind = optim.Adam if setting.adam else optim.SGD
            self._optimizers = [kind([{"params": list(self._trained.values()), "lr": setting.rate}])]
        else:
            self._optimizers = [type(each)(list(map(adjusted, groups))) for each, groups in self._groups.items()]  # type: ignore[call-arg]

    def _set_modes(self, *, dropout: bool, batch_statistics: bool) -> None:
        for module, training in self._modes.items():
            wanted = batch_statistics if isinstance(module, _NormBase) else dropout
            vars(module)["training"] = training and wanted

    def step(self, batch: Batch) -> float:
        setting, comparison = self._setting, self._fields.comparison
        self._set_modes(dropout=setting.regularised, batch_statistics=True)
        # Without its penalties, the loss is what the loss function gave.
        bare = not setting.regularised and comparison and self._fields.compares_in_a_loss
        step = Step(self._step.calls, Result(comparison, 0)) if bare and comparison else self._step
        for each in self._trained.values():
            each.grad = None
        with torch.enable_grad():
            loss = _run(step, self._fields.given(batch))[0].mean()
            loss.backward()
        for each in self._trained.values() if setting.adam else ():
            each.grad = None if each.grad is None else each.grad.to_dense()
        if self.clip:
            nn.utils.clip_grad_norm_(self._trained.values(), self.clip)
        for optimizer in self._optimizers:
            optimizer.step()
        return loss.item()

    def _quietly(self, step: Step, batch: Batch, *, batch_statistics: bool) -> list[Tensor]:
        self._set_modes(dropout=False, batch_statistics=batch_statistics)
        with torch._C.DisableTorchFunction():
            given = self._fields.given(batch)
        with torch.no_grad(), torch.random.fork_rng(devices=[]):
            return _run(step, given)

    def predict(self, batch: Batch) -> Array:
        return to_array(self._quietly(self._prediction, batch, batch_statistics=True)[0])

    def infer(self, batch: Batch) -> list[Array]:
        return list(map(to_array, self._quietly(self._outputs, batch, batch_statistics=False)))

    def operations(self, batch: Batch) -> list[Operation]:
        return torch_operations(lambda: self._quietly(self._outputs, batch, batch_statistics=False)[0], _places)

    @contextlib.contextmanager
    def precise(self, batch: Batch) -> Iterator[Precise]:
        self._set_modes(dropout=False, batch_statistics=True)
        weights = [each for module in self._modes for each in module.parameters(recurse=False)]
        state = list({id(each): each for each in (*self._state, *weights)}.values())
        with in_float64(self._step, self._fields.given(batch), self._trained, state) as precise:
            yield precise


def _run(step: Step, given: dict[Constant, Tensor]) -> list[Tensor]:
    try:
        return step.run(given)
    except (RuntimeError, ValueError, IndexError) as error:
        raise UnfitError(f"the step fails when it is run again: {error}") from error


def _places() -> tuple[Place, ...]:
    """For an operation inside a library's layer: the line that made the layer, and then the one that called it."""
    frame: Any = sys._getframe(1)
    while frame and not is_users(frame.f_code.co_filename):
        if frame.f_code.co_name == "forward" and (made := births.place(frame.f_locals.get("self"))):
            return made, *user_places(1)
        frame = frame.f_back
    return user_places(1)
