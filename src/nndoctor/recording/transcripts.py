"""Every value of one pass of a model, in NumPy: what an adapter gives to `compare`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from nndoctor.errors import NndoctorError
from nndoctor.recording.arrays import Array

Named = dict[str, Array]
Arrange = Callable[[Named], Named]
Loss = Callable[[Any], Any]
Backward = Loss | Sequence[Array] | None
"""Where a backward pass starts: at a loss of the model's result, or at a gradient for each of its outputs."""


@dataclass
class Value:
    array: Array
    gradient: Array | None = None


@dataclass(eq=False)
class LayerWeights:
    values: Named
    """As the layer stores them."""
    arrange: Arrange | None = None
    """Gives them by role, in a layout that all frameworks share. None for a layer that we do not know.

    It may only move elements about, so that it fits gradients too, and can be undone. Kernels end in (inputs, outputs),
    and gates are in PyTorch's order.
    """
    gradients: Named = field(default_factory=dict)


@dataclass
class LayerCall:
    name: str
    kind: str
    inputs: list[Value]
    output: Value
    weights: LayerWeights | None = None
    settings: Mapping[str, object] = field(default_factory=dict)
    encloses: bool = False
    """It calls other layers, and is listed because it has weights of its own."""


@dataclass
class Transcript:
    """Only floating-point values are listed."""

    inputs: list[Value]
    calls: list[LayerCall]
    outputs: list[Value]
    dtypes: set[str]
    loss: float | None = None


class Transcriber(Protocol):
    def __call__(
        self, model: Any, inputs: Any, weights: Mapping[str, Named], backward: Backward, *, batch_statistics: bool
    ) -> Transcript:
        """Run in inference mode, with `weights` in place of the named layers' own, and leave the model as it was."""


def require_one_number(shape: Sequence[int] | None) -> None:
    """Of what a loss function returned. None stands for something that is no tensor."""
    if shape is None:
        raise NndoctorError("`loss` must return a tensor of the model's own framework, so that it has a gradient")
    if any(size != 1 for size in shape):
        raise NndoctorError(f"`loss` must return one number, and returned shape {tuple(shape)}: take its mean or sum")
