"""Training a model for `examine`, and giving it back untouched."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn, optim
from torch.utils._pytree import tree_map_only

from nndoctor.adapters.torch.inventory import owned
from nndoctor.errors import NndoctorError
from nndoctor.recording.undisturbed import undisturbed


@contextlib.contextmanager
def borrowed_trainer(model: nn.Module, loss: Any, optimizer: Any) -> Iterator[Callable[[Any, Any], None]]:
    """The model's tensors get copies of their values meanwhile, so their own storage is never written."""
    if not callable(loss):
        raise NndoctorError("a PyTorch model needs a `loss`: a function of predictions and targets")
    if optimizer is not None and not isinstance(optimizer, optim.Optimizer):
        raise NndoctorError(f"`optimizer` must be one of `torch.optim`, and is a {type(optimizer).__name__}")
    modules = [*model.modules(), *(loss.modules() if isinstance(loss, nn.Module) else ())]
    held = [value for each in modules for value in vars(each).values() if isinstance(value, list | tuple)]
    modules += [inner for values in held for each in values if isinstance(each, nn.Module) for inner in each.modules()]
    found = [tensor for each in modules for tensor in (*each.parameters(False), *each.buffers(False))]
    tensors = {id(each): each for each in (*found, *(owned(optimizer) if optimizer else ()))}.values()
    weights = [each for each in model.parameters() if each.requires_grad]
    if not weights or any(map(nn.parameter.is_lazy, tensors)):
        raise NndoctorError("the model has no weights to train. If its layers are lazy, call it once first")

    def on_device(values: Any) -> Tensor:
        tensor = torch.as_tensor(values, device=weights[0].device)
        return tensor.to(weights[0].dtype) if isinstance(values, np.ndarray) and tensor.is_floating_point() else tensor

    def train(inputs: Any, targets: Any) -> None:
        inputs, targets = tree_map_only((Tensor, np.ndarray), on_device, (inputs, targets))
        own.zero_grad()
        if isinstance(inputs, Mapping):
            outputs = model(**inputs)
        else:
            outputs = model(*inputs) if isinstance(inputs, tuple | list) else model(inputs)
        loss(outputs, targets).backward()
        own.step()

    originals = [(each, each.data, each.grad, each.requires_grad) for each in tensors]
    try:
        with undisturbed(modules), torch.random.fork_rng(), torch.enable_grad():
            for each in tensors:
                each.data, each.grad = each.data.clone(), None
            groups = [dict(each) for each in optimizer.param_groups] if optimizer else weights
            own: Any = (type(optimizer) if optimizer else optim.Adam)(groups)  # type: ignore[call-arg]
            model.train()
            yield train
    finally:
        for tensor, data, gradient, trainable in originals:
            tensor.data, tensor.grad, tensor.requires_grad = data, gradient, trainable
