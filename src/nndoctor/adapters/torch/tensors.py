"""Reading the program's tensors without touching them."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parameter import UninitializedBuffer, UninitializedParameter

from nndoctor.recording.arrays import Array, spread_stride
from nndoctor.recording.feeds import Rows, few_columns


def is_readable(tensor: Tensor) -> bool:
    """Subclasses, such as sharded tensors, can run collectives or refuse when they are read."""
    return (
        type(tensor) in (Tensor, nn.Parameter)
        and tensor.layout == torch.strided
        and not (tensor.is_meta or tensor.is_nested or tensor.is_quantized or tensor.is_complex())
    )


def can_sample(tensor: Tensor) -> bool:
    # Sharding frees a parameter's storage between uses, and leaves its shape.
    return is_readable(tensor) and tensor.is_floating_point() and tensor.untyped_storage().nbytes() > 0


def to_array(tensor: Tensor) -> Array:
    # Always a copy: `numpy()` would stop the program's own storage from ever being resized.
    whole = not tensor.is_floating_point()
    dtype = torch.int64 if whole else torch.float64 if tensor.dtype == torch.float64 else torch.float32
    return tensor.detach().to("cpu", dtype, copy=True).numpy()


def in_one_transfer(vectors: list[Tensor]) -> list[Array]:
    if not vectors:
        return []
    joined = to_array(torch.cat([each.to(vectors[0].device) for each in vectors]))
    return np.split(joined, np.cumsum([each.numel() for each in vectors[:-1]]))


def read_data(value: object) -> Array | None:
    """A tensor that is data, not a weight or something computed from one."""
    if isinstance(value, Tensor) and is_readable(value) and value.is_floating_point() and not value.requires_grad:
        return to_array(value)
    return None


def read_rows(value: object) -> Rows | None:
    if not (isinstance(value, Tensor) and is_readable(value) and value.ndim and value.numel()):
        return None
    shape = tuple(value.shape)
    return Rows(to_array(value.detach()[few_columns(shape)]), shape)


def main_input(tensors: list[Tensor]) -> Tensor | None:
    """Features before masks and indices, and those before a bare vector."""
    return min(tensors, key=lambda each: (each.ndim < 2, not each.is_floating_point()), default=None)


# These have no shape until their layer first runs.
_Lazy = (UninitializedParameter, UninitializedBuffer)
_NUMBERS = frozenset({int, float, bool, str, type(None)})


def tensors_in(value: object, depth: int = 3) -> list[Tensor]:
    if isinstance(value, Tensor):
        return [] if isinstance(value, _Lazy) else [value]
    parts = value if isinstance(value, (tuple, list)) else value.values() if isinstance(value, Mapping) else ()
    found: list[Tensor] = []
    for part in parts if depth else ():
        if isinstance(part, Tensor):
            found += () if isinstance(part, _Lazy) else (part,)
        elif type(part) not in _NUMBERS:
            found += tensors_in(part, depth - 1)
        elif len(parts) > 64:
            break
    return found


def spread_sample(tensor: Tensor, size: int = 256) -> Tensor:
    """Elements from all over a tensor."""
    flat = tensor.detach().reshape(-1)
    return flat[:: spread_stride(len(flat), size)]


def is_transformed() -> bool:
    """Tensors stand for something else here: under a tracer, `vmap`, or another tool's dispatch mode."""
    return bool(
        torch._C._are_functorch_transforms_active()
        or torch._C._get_tracing_state()
        or torch._C._len_torch_dispatch_stack()
    )
