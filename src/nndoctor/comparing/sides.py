"""Running whatever was given as an implementation."""

import importlib
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from nndoctor.comparing.handed_over import as_numbers, read_values
from nndoctor.comparing.steps import Side, side_of
from nndoctor.errors import NndoctorError
from nndoctor.recording.arrays import Array
from nndoctor.recording.transcripts import Backward, Named, Transcriber
from nndoctor.recording.undisturbed import undisturbed

# Keras comes first: on the torch backend, its layers are torch modules too.
MODELS = (("keras", "Layer", "keras"), ("torch.nn", "Module", "torch"))


def _transcriber(given: object) -> Transcriber | None:
    for module, name, adapter in MODELS:
        if module in sys.modules and isinstance(given, getattr(sys.modules[module], name)):
            found: Transcriber = importlib.import_module(f"nndoctor.adapters.{adapter}.comparing").transcribe
            return found
    return None


def _each_input(inputs: Any, change: Callable[[Any], Array]) -> Any:
    if isinstance(inputs, Mapping):
        return {name: change(each) for name, each in inputs.items()}
    return tuple(map(change, inputs)) if isinstance(inputs, tuple) else change(inputs)


class Implementation:
    def __init__(self, name: str, given: Any, inputs: Any, batch_statistics: bool) -> None:
        self.name = name
        self._given = given
        self._transcribe = _transcriber(given)
        self._batch_statistics = batch_statistics
        self.is_model = self._transcribe is not None
        if isinstance(given, type) or not (callable(given) or isinstance(given, Mapping | list | tuple | np.ndarray)):
            raise NndoctorError(
                f"{name} must be a PyTorch or Keras model, a dict of each layer's values, or a function that returns "
                f"such a dict, and is {repr(given)[:60]}"
            )
        self._inputs: Any = _each_input(inputs, lambda each: as_numbers(each, "an input")) if callable(given) else None
        self.move: tuple[int, int] | None = None
        """How the channels of the inputs have to move for it to run at all."""
        self.side = self._first_run()

    def _first_run(self) -> Side:
        try:
            return self.run({}, None, None)
        except NndoctorError:
            for move in ((1, -1), (-1, 1)) if self.is_model else ():
                if side := self.run_if_it_fits(move):
                    self.move = move
                    return side
            raise

    def run_if_it_fits(self, move: tuple[int, int]) -> Side | None:
        """Only for a model that begins with a convolution: elsewhere, inputs that do not fit are the user's mistake."""
        arrays = self._inputs.values() if isinstance(self._inputs, dict) else self._inputs
        if all(each.ndim < 3 for each in ([arrays] if isinstance(arrays, np.ndarray) else arrays)):
            return None
        try:
            side = self.run({}, None, move)
        except NndoctorError:
            return None
        return side if begins_with_convolution(side) else None

    def run(self, weights: Mapping[str, Named], backward: Backward, move: tuple[int, int] | None) -> Side:
        if not callable(self._given):
            return read_values(self._given, written=True)
        inputs = _each_input(self._inputs, lambda x: (np.moveaxis(x, *move) if move and x.ndim > 2 else x).copy())
        try:
            if self._transcribe:
                made = self._transcribe(self._given, inputs, weights, backward, batch_statistics=self._batch_statistics)
            else:
                return read_values(self._call(inputs), written=False)
        except NndoctorError as error:
            raise NndoctorError(f"{self.name}: {error}") from None
        except Exception as error:
            what = f"the loss of {self.name}" if callable(backward) else self.name
            raise NndoctorError(f"{what} failed on these inputs with {type(error).__name__}: {error}") from error
        if not made.outputs:
            raise NndoctorError(f"{self.name} returns no floating-point tensor, so there is nothing to compare")
        return side_of(made)

    def _call(self, inputs: Any) -> Any:
        with undisturbed(()):
            if isinstance(inputs, dict):
                return self._given(**inputs)
            return self._given(*inputs) if isinstance(inputs, tuple) else self._given(inputs)


def begins_with_convolution(side: Side) -> bool:
    return any("Conv" in each.kind for each in side.weighted[:1])
