"""One side of a comparison, as a chain of values that know what they were computed from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from nndoctor.recording.arrays import Array
from nndoctor.recording.transcripts import LayerWeights, Transcript, Value

# As shares of a tensor's largest value. Keras's default epsilon moves a batch normalisation by 5e-4 against PyTorch's,
# and must show; float32 rounding came to 1e-6 in a residual network of 12 convolutions, forward and backward.
TOLERANCES = {"float64": 1e-9, "float32": 5e-5, "float16": 1e-2, "bfloat16": 5e-2}


@dataclass(eq=False)
class Step:
    index: int
    name: str
    kind: str
    value: Array
    gradient: Array | None = None
    sources: list["Step"] = field(default_factory=list, repr=False)
    weights: LayerWeights | None = None
    settings: Mapping[str, object] = field(default_factory=dict)
    encloses: bool = False

    @property
    def label(self) -> str:
        return f"{self.name} ({self.kind})" if self.kind else self.name

    def upstream(self) -> Iterator["Step"]:
        """Itself, then what it was computed from, along the first input of each."""
        step: Step | None = self
        while step:
            yield step
            step = next(iter(step.sources), None)

    @property
    def image_shape(self) -> tuple[int, ...] | None:
        """Of one sample, if this value is a batch of images that have been flattened."""
        earlier = next((each.value for each in self.upstream() if each.value.shape != self.value.shape), None)
        if earlier is None or self.value.ndim != 2 or earlier.ndim < 3:
            return None
        return earlier.shape[1:] if (earlier.size, len(earlier)) == (self.value.size, len(self.value)) else None


@dataclass
class Side:
    steps: list[Step]
    inputs: list[Step]
    outputs: list[Step]
    tolerance: float
    loss: float | None = None
    handed_over: bool = False
    """The user chose these values, so each of them is meant to have a counterpart."""
    decimals: int | None = None
    """The most that any of them has, where they were written down and not computed."""

    @property
    def weighted(self) -> list[Step]:
        return [each for each in self.steps if each.weights and each.weights.values]


def tolerance_of(dtypes: set[str]) -> float:
    return max(TOLERANCES.get(each, 0.0) for each in (*dtypes, "float64"))


def side_of(transcript: Transcript) -> Side:
    steps: list[Step] = []

    def add(name: str, kind: str, value: Value, sources: list[Step]) -> Step:
        steps.append(Step(len(steps), name, kind, value.array, value.gradient, sources))
        return steps[-1]

    def origin(value: Value, name: str) -> Step:
        """By value, which also sees through copies and changes in place. What no layer made comes from inline code."""
        known = (each for each in reversed(steps) if np.array_equal(each.value, value.array, equal_nan=True))
        return next(known, None) or add(name, "", value, steps[-1:])

    inputs = [add("input", "", each, []) for each in transcript.inputs]
    for call in transcript.calls:
        sources = steps[-1:] if call.encloses else [origin(each, f"code before {call.name}") for each in call.inputs]
        step = add(call.name, call.kind, call.output, sources)
        step.weights, step.settings, step.encloses = call.weights, call.settings, call.encloses
    outputs = [origin(each, "code before the output") for each in transcript.outputs]
    return Side(steps, inputs, outputs, tolerance_of(transcript.dtypes), transcript.loss)
