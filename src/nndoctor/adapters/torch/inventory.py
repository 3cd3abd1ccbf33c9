"""The program's modules, parameters and optimizers: their ids, names and lines."""

from collections import Counter
from collections.abc import Iterable

from torch import Tensor, nn, optim

from nndoctor.adapters.torch.tensors import can_sample, tensors_in
from nndoctor.evidence.records import Optimizer, Parameter
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.sites import Births, Place, to_sites
from nndoctor.recording.weak_table import WeakTable

# These outlive a session: a forked child starts a new one with its parent's models.
births = Births()
loaded: WeakTable[bool] = WeakTable()


class Inventory:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._tensors: WeakTable[int] = WeakTable()
        self._modules: WeakTable[int] = WeakTable()
        self._optimizers: WeakTable[int] = WeakTable()
        self._homes: WeakTable[Place] = WeakTable()
        self._described: dict[int, Parameter | Optimizer] = {}
        self._coverage: set[int] = set()
        self._left_at: WeakTable[float | None] = WeakTable()
        """For parameters that were given a second optimizer: their sum after the latest update."""
        self.updates: Counter[int] = Counter()
        self.generation = 0
        """Grows with each optimizer for another set of parameters, which starts a new stage of training."""

    def identify(self, tensor: Tensor) -> int:
        if (known := self._tensors.get(tensor)) is None:
            known = self._tensors[tensor] = self._recorder.new_id()
        return known

    def forget(self, *tensors: Tensor) -> None:
        for tensor in tensors:
            self._tensors.discard(tensor)
            self._left_at.discard(tensor)

    def tensors(self) -> dict[int, Tensor]:
        return {known: tensor for tensor, known in self._tensors.items()}

    def model_id(self, module: nn.Module) -> int:
        """0 for a module without parameters, such as a loss."""
        if (known := self._modules.get(module)) is None:
            has_weights = next(module.parameters(), None) is not None
            known = self._modules[module] = self._recorder.new_id() if has_weights else 0
        return known

    def place(self, module: nn.Module) -> Place | None:
        """Where a module was made. A copy has no line of its own, and gets its parent's."""
        return births.place(module) or self._homes.get(module)

    def optimizer_id(self, optimizer: optim.Optimizer) -> int:
        if (known := self._optimizers.get(optimizer)) is None:
            known = self._optimizers[optimizer] = self._recorder.new_id()
            coverage = hash(tuple(id(each) for each in owned(optimizer)))
            if coverage not in self._coverage and len(self._coverage) < 1024:
                self._coverage.add(coverage)
                self.generation += 1
            else:
                for tensor in owned(optimizer)[-1:]:
                    self._left_at[tensor] = self._left_at.get(tensor)
        return known

    def optimizers(self) -> list[tuple[optim.Optimizer, int]]:
        return list(self._optimizers.items())

    def updated(self, optimizer: optim.Optimizer) -> None:
        self.updates[self.optimizer_id(optimizer)] += 1
        for tensor in optimizer.param_groups[-1]["params"][-1:] if optimizer.param_groups else ():
            if tensor in self._left_at:
                self._left_at[tensor] = _total(tensor)

    def describe_model(self, root: nn.Module, called: Iterable[nn.Module] = ()) -> None:
        """Write the parameters of a model, and of the modules that it called without listing them."""
        listed = set(map(id, root.modules()))
        self._describe_tree(root, type(root).__name__, None, registered=True)
        for module in called:
            if id(module) not in listed:
                listed.update(map(id, module.modules()))
                self._describe_tree(module, type(module).__name__, self.place(root), registered=False)

    def _describe_tree(self, module: nn.Module, path: str, parent: Place | None, *, registered: bool) -> None:
        place = births.place(module) or parent
        if place:
            self._homes[module] = place
        loose = {name: value for name, value in vars(module).items() if not name.startswith("_")}
        for name, value in (dict(module._parameters.items()) | loose).items():
            for tensor in tensors_in(value, depth=1):
                if tensor.requires_grad and tensor.is_leaf and self._is_new(tensor, name in loose):
                    self._describe(
                        Parameter(
                            self.identify(tensor),
                            f"{path}.{name}",
                            tuple(tensor.shape),
                            to_sites([place])[0] if place else None,
                            registered=registered and name not in loose,
                            loaded=place is None or module in loaded,
                        )
                    )
        for name, child in module.named_children():
            self._describe_tree(child, f"{path}.{name}", place, registered=registered)

    def _is_new(self, tensor: Tensor, loose: bool) -> bool:
        known = self._described.get(self.identify(tensor))
        return not (isinstance(known, Parameter) and known.in_layer and (known.registered or loose))

    def describe_tensors(self, tensors: Iterable[Tensor]) -> None:
        for tensor in tensors:
            if (known := self.identify(tensor)) not in self._described:
                shape = tuple(tensor.shape)
                self._describe(Parameter(known, f"a tensor of shape {shape}", shape, None, in_layer=False))

    def describe_optimizers(self) -> list[Tensor]:
        """Write those that are new or have grown, and give all their parameters."""
        everything: list[Tensor] = []
        for optimizer, known in self._optimizers.items():
            tensors = owned(optimizer)
            everything += tensors
            parameters = tuple(map(self.identify, tensors))
            earlier = self._described.get(known)
            if not isinstance(earlier, Optimizer) or earlier.parameters != parameters:
                self.describe_tensors(tensors)
                self._describe(self._optimizer(optimizer, known, parameters))
        return everything

    def _optimizer(self, optimizer: optim.Optimizer, known: int, parameters: tuple[int, ...]) -> Optimizer:
        last = owned(optimizer)[-1:]
        left_at = self._left_at.get(last[0]) if last else None
        return Optimizer(
            known,
            self._recorder.step,
            type(optimizer).__name__,
            births.site(optimizer),
            parameters,
            setting(optimizer, "lr"),
            adaptive=any(key in group for group in optimizer.param_groups for key in ("eps", "betas", "etas")),
            momentum=setting(optimizer, "momentum") or 0.0,
            decay=setting(optimizer, "weight_decay") or 0.0,
            continues=left_at is not None and not optimizer.state and left_at == _total(last[0]),
        )

    def _describe(self, record: Parameter | Optimizer) -> None:
        if self._described.get(record.id) != record:
            self._described[record.id] = record
            self._recorder.emit(record)


def _total(tensor: Tensor) -> float | None:
    return tensor.detach().sum().item() if tensor.is_cpu and can_sample(tensor) else None


def setting(optimizer: optim.Optimizer, name: str) -> float | None:
    """The largest over its groups."""
    values = [group.get(name) for group in optimizer.param_groups]
    return max((float(each) for each in values if isinstance(each, int | float | Tensor)), default=None)


def owned(optimizer: optim.Optimizer) -> list[Tensor]:
    return tensors_in([group["params"] for group in getattr(optimizer, "param_groups", ())])
