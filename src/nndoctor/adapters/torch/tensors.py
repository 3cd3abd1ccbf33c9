"""Reading the program's tensors without touching them."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn.parameter import UninitializedBuffer, UninitializedParameter

from nndoctor.recording.arrays import Array


def is_readable(tensor: Tensor) -> bool:
    """Subclasses, such as sharded tensors, can run collectives or refuse when they are read."""
    return (
        type(tensor) in (Tensor, nn.Parameter)
        and tensor.layout == torch.strided
        and not (tensor.is_meta or tensor.is_nested or tensor.is_quantized or tensor.is_complex())
    )


def to_array(tensor: Tensor) -> Array:
    # Always a copy: `numpy()` would stop the program's own storage from ever being resized.
    whole = not tensor.is_floating_point()
    dtype = torch.int64 if whole else torch.float64 if tensor.dtype == torch.float64 else torch.float32
    return tensor.detach().to("cpu", dtype, copy=True).numpy()


def read_data(value: object) -> Array | None:
    """A tensor that is data, not a weight or something computed from one."""
    if isinstance(value, Tensor) and is_readable(value) and value.is_floating_point() and not value.requires_grad:
        return to_array(value)
    return None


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
    """Elements from all over a tensor. The odd stride keeps them from all falling in one column."""
    flat = tensor.detach().reshape(-1)
    return flat if len(flat) <= size else flat[:: len(flat) // size | 1]


def is_transformed() -> bool:
    """Tensors stand for something else here: under a tracer, `vmap`, or another tool's dispatch mode."""
    return bool(
        torch._C._are_functorch_transforms_active()
        or torch._C._get_tracing_state()
        or torch._C._len_torch_dispatch_stack()
    )
