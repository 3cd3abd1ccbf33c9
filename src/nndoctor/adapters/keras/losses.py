"""Pairing a model's outputs with their targets and compiled losses."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import keras
import numpy as np

from nndoctor.adapters.keras.backend import Backend, Tensor
from nndoctor.adapters.keras.probe import Output
from nndoctor.evidence.records import Expects, LossKind, Site
from nndoctor.recording.arrays import Array, both_expand, corner
from nndoctor.recording.formulas import Formula, recognise
from nndoctor.recording.sites import is_users, last_line, to_sites
from nndoctor.recording.terms import Comparison

KINDS: dict[str, LossKind] = {
    "categorical_crossentropy": "categorical",
    "sparse_categorical_crossentropy": "categorical",
    "categorical_focal_crossentropy": "categorical",
    "sparse_categorical_focal_crossentropy": "categorical",
    "kl_divergence": "divergence",
    "binary_crossentropy": "binary",
    "binary_focal_crossentropy": "binary",
    "mean_squared_error": "squared",
    "mean_absolute_error": "distance",
    "mean_absolute_percentage_error": "distance",
    "mean_squared_logarithmic_error": "distance",
    "huber": "distance",
    "log_cosh": "distance",
}


class LossReader:
    def __init__(self, backend: Backend, model: Any, compiled_at: tuple[Site, ...]) -> None:
        self._backend = backend
        self._model = model
        self._compiled_at = compiled_at
        self._gradients: dict[object, Callable[..., Any]] = {}

    def comparisons(self, outputs: list[Output], targets: Any, weights: Any) -> Iterator[Comparison]:
        """`targets` and `weights` are a batch's, as arrays in the program's own structure."""
        compiled = self._model._compile_loss
        targets, weights = self._by_output(targets), self._by_output(weights)
        if len(targets) != len(outputs):
            return
        structure = compiled._y_pred_build_structure
        positions = keras.tree.pack_sequence_as(structure, range(len(outputs))) if len(outputs) > 1 else None
        for path, loss, share, _ in compiled._flat_losses or ():
            at = positions
            for key in path if positions else ():
                at = at[key]  # type: ignore[index]
            output, target = outputs[at or 0], targets[at or 0]
            if target is None or target.dtype.kind in "USO" or share == 0:
                continue
            weight = weights[at or 0] if len(weights) == len(outputs) else weights[0]
            counted = _counted(output, weight) * (math.copysign(1, share) if isinstance(share, int | float) else 1)
            function = getattr(loss, "fn", loss.call)
            if getattr(function, "__module__", "").startswith("keras."):
                yield self._built_in(function.__name__, getattr(loss, "_fn_kwargs", {}), output, target, counted)
            elif comparison := self._hand_written(loss, function, output, target, counted):
                yield comparison

    def _by_output(self, values: Any) -> list[Any]:
        names = getattr(self._model, "output_names", None) or ()
        in_order = isinstance(values, dict) and not isinstance(getattr(self._model, "_outputs_struct", None), dict)
        return (
            [values[name] for name in names] if in_order and set(names) == set(values) else keras.tree.flatten(values)
        )

    def _built_in(
        self, name: str, options: dict[str, Any], output: Output, target: Array, counted: Array
    ) -> Comparison:
        kind = KINDS.get(name, "other")
        expects: Expects = "values"
        if kind in ("categorical", "divergence", "binary"):
            expects = "logits" if options.get("from_logits") else "probabilities"
        prediction, wanted = output.values, _like_prediction(target, output)
        if kind == "categorical" and (axis := options.get("axis", -1)) != -1:
            prediction = np.moveaxis(prediction, axis, -1)
            wanted = np.moveaxis(wanted, axis, -1) if wanted.shape == output.values.shape else wanted
        # Keras itself pairs up (N, 1) with (N,).
        mended = abs(len(output.shape) - target.ndim) == 1 and max(output.shape, target.shape, key=len)[-1] == 1
        return Comparison(
            name,
            kind,
            expects,
            self._compiled_at,
            output.stages,
            prediction,
            wanted,
            output.shape,
            target.shape,
            weights=counted,
            ignored=options.get("ignore_class"),
            broadcast=not mended and both_expand(output.shape, target.shape),
            recovers_logits=output.keeps_logits and keras.backend.backend() == "tensorflow",
        )

    def _hand_written(
        self, loss: Any, function: Any, output: Output, target: Array, counted: Array
    ) -> Comparison | None:
        prediction = output.values
        if prediction.shape != output.shape or prediction.dtype.kind != "f":
            return None
        gradient = self._gradient(loss, target, prediction)
        # A loss that compares every prediction with every target does not care in which order they come.
        shuffled = np.roll(target, 1, axis=0)
        broadcast = prediction.size == target.size == len(target) and bool(
            gradient.any() and (shuffled != target).any()
        )
        broadcast = broadcast and np.allclose(self._gradient(loss, shuffled, prediction), gradient, 1e-3, 1e-9)
        with np.errstate(all="ignore"):
            formula = recognise(prediction, target.astype(float), gradient, entropy=True, distance=True)
        formula = Formula("distance", "values", 1) if broadcast else formula
        if formula is None:
            return None
        code = getattr(function, "__code__", None)
        own = to_sites([last_line(code)]) if code and is_users(code.co_filename) else ()
        comparison = formula.comparison((*own, *self._compiled_at), output.stages, prediction, target, gradient)
        comparison.broadcast = broadcast
        # The gradient was taken without the mask and the sample weights.
        pulled = np.asarray(comparison.weights)
        if counted.size == 1 or counted.shape == pulled.shape[: counted.ndim]:
            comparison.weights = pulled * counted.reshape(counted.shape + (1,) * (pulled.ndim - counted.ndim))
        return comparison

    def _gradient(self, loss: Any, target: Array, prediction: Array) -> Array:
        def gradient(truth: Tensor, guess: Tensor) -> Tensor:
            with keras.StatelessScope(initialize_variables=False):
                at = keras.ops.convert_to_tensor(guess)
                return self._backend.gradients(lambda moved: keras.ops.sum(loss(truth, moved[0])), [at])[0]

        key = (id(loss), target.shape, target.dtype, prediction.shape)
        if key not in self._gradients:
            self._gradients[key] = self._backend.compile(gradient, self._model)
        return np.array(keras.ops.convert_to_numpy(self._gradients[key](target, prediction)), dtype=float)


def _like_prediction(target: Array, output: Output) -> Array:
    dense = target.size == math.prod(output.shape)
    if dense and output.values.shape != output.shape:
        return target.reshape(output.shape)[corner(output.shape)]
    return target


def _counted(output: Output, weight: Array | None) -> Array:
    """How much each row or position counts, from the sample weights and the mask."""
    counted = np.ones(1) if weight is None else weight.astype(float)
    if output.mask is not None and output.mask.shape == output.shape[: output.mask.ndim]:
        counted = counted.reshape(counted.shape + (1,) * (output.mask.ndim - counted.ndim)) * output.mask
    return counted
