"""The `Replica` for Keras. It trains with the model's own `train_step`, so that a custom one is examined too."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Literal

import keras

from nndoctor.adapters.keras.backend import Tensor, variables
from nndoctor.adapters.keras.calls import at_their_lines, tensors_in, to_array
from nndoctor.adapters.keras.optimizers import fresh_copy
from nndoctor.adapters.keras.precise import in_float64
from nndoctor.adapters.keras.shared import Shared
from nndoctor.evidence.records import Rate
from nndoctor.recording.arrays import Array
from nndoctor.recording.operations import Operation
from nndoctor.recording.replica import Batch, Precise, Recorded, Setting, UnfitError

DEFAULT_RATE = 1e-3


class KerasReplica:
    rows_first = True

    def __init__(self, shared: Shared, model: Any, first: Sequence[Tensor], batch: Any, loss: float) -> None:
        self.recorded = Recorded()
        self.loss = loss
        self.rate = 0.0
        self._shared, self._backend, self._model = shared, shared.backend, model
        self._variables, self._optimizer = variables(model), model.optimizer
        self._weights = {"first": [to_array(each) for each in first]}
        self._trainable = shared.weights.trainable(model)
        self._state: Any = None
        self._engines: dict[tuple[bool, bool], tuple[Any, list[Array], Any]] = {}
        self._passes: dict[object, Callable[..., Any]] = {}
        self._regularised = True
        self._shape = keras.tree.map_structure(
            lambda each: None if each is None else 0, batch if isinstance(batch, tuple | list) else (batch,)
        )
        inputs, targets, _ = keras.utils.unpack_x_y_sample_weight(batch)
        paths = [path for path, each in keras.tree.flatten_with_path(inputs) if each is not None]
        names = [each.name for each in getattr(model, "inputs", ()) if not isinstance(inputs, dict)]
        names = names if len(names) == len(paths) > 1 else [".".join(map(str, path)) or "x" for path in paths]
        self.inputs = dict(enumerate(names))
        self.target = len(names) if len(tensors_in(targets)) == 1 else None

    def add(self, batch: Any, state: Any) -> None:
        self._state = state
        if not self.recorded.is_full:
            self.recorded.offered += 1
            self.recorded.add([to_array(each) for each in tensors_in(batch)])

    def _unpacked(self, batch: Batch) -> tuple[Any, Any, Any]:
        fields = iter(batch)
        flat = [None if each is None else next(fields) for each in keras.tree.flatten(self._shape)]
        packed = keras.tree.pack_sequence_as(self._shape, flat)
        return tuple(keras.utils.unpack_x_y_sample_weight(packed))

    def take_over(self) -> None:
        if self._shared.weights.of(self._model.trainable_variables) != self._trainable:
            raise UnfitError("layers have been frozen or thawed since")
        # In the midst of `fit`, JAX has emptied the variables.
        emptied = any(each._value is None for each in self._variables)
        values = self._backend.weights(self._model, self._state) if emptied else self._variables
        self._weights["last"], self._state = [to_array(each) for each in values], None
        records = self._shared.recorder.checking.records if self._shared.recorder.checking else []
        known = self._shared.optimizer_ids.get(self._optimizer)
        rates = [each.rate for each in records if isinstance(each, Rate) and each.optimizer == known]
        self.rate = max(rates, default=0.0) or DEFAULT_RATE

    def first_weights(self) -> Sequence[Array]:
        return [each for each in self._weights["first"] if each.dtype.kind == "f"]

    def load(self, weights: Literal["first", "last"]) -> None:
        for variable, values in zip(self._variables, self._weights[weights], strict=True):
            variable.assign(values)

    def start(self, setting: Setting) -> None:
        model, key = self._model, (setting.adam, setting.regularised)
        self.load("first")
        for variable in self._variables:
            if gain := setting.gains.get(self._shared.weights.id_of(variable) or 0):
                variable.assign(variable * gain)
        if key not in self._engines:
            optimizer = keras.optimizers.Adam() if setting.adam else fresh_copy(self._optimizer, setting.regularised)
            optimizer.build(model.trainable_variables)
            # JAX would take the same method for the same program, and reuse what it compiled.
            vars(model).update(optimizer=optimizer, train_step=partial(self._train_step, len(self._shape)))
            model.make_train_function(force=True)
            self._engines[key] = optimizer, [to_array(each) for each in optimizer.variables], model.train_function
        optimizer, initial, function = self._engines[key]
        vars(model).update(optimizer=optimizer, train_function=function)
        for variable, values in zip(optimizer.variables, initial, strict=True):
            variable.assign(values)
        optimizer.learning_rate, self._regularised = setting.rate, setting.regularised

    def _train_step(self, parts: int, *args: Any) -> Any:
        """`train_on_batch` always passes three parts, where the user's own step may expect those that `fit` passed."""
        return type(self._model).train_step(self._model, *args[:-1], tuple(args[-1])[:parts])

    def step(self, batch: Batch) -> float:
        with contextlib.nullcontext() if self._regularised else _unregularised(self._model):
            return float(self._model.train_on_batch(*self._unpacked(batch), return_dict=True)["loss"])

    def _outputs(
        self, values: Sequence[Tensor], inputs: Any, *, training: bool = False, layer: Any = None
    ) -> list[Tensor]:
        model = self._model if layer is None else layer
        with keras.StatelessScope(initialize_variables=False) as scope, _unregularised(self._model):
            # Past the constructor, which would cast them to the variables' own types.
            scope.state_mapping.update(
                zip(map(id, self._variables), map(keras.ops.convert_to_tensor, values), strict=True)
            )
            return tensors_in(model(inputs, training=training) if model._call_has_training_arg else model(inputs))

    def _output(self, values: Sequence[Tensor], inputs: Any, layer: Any = None) -> Tensor:
        return self._outputs(values, inputs, layer=layer)[0]

    def _run(self, batch: Batch, *, training: bool) -> list[Array]:
        key = training, tuple(each.dtype for each in batch)
        if key not in self._passes:
            self._passes[key] = self._backend.compile(partial(self._outputs, training=training), self._model)
        return list(
            map(to_array, self._passes[key]([each.value for each in self._variables], self._unpacked(batch)[0]))
        )

    def predict(self, batch: Batch) -> Array:
        layers = self._model._flatten_layers()
        return self._run(batch, training=any(isinstance(each, keras.layers.BatchNormalization) for each in layers))[0]

    def infer(self, batch: Batch) -> list[Array]:
        return self._run(batch, training=False)

    def operations(self, batch: Batch) -> list[Operation]:
        values = [to_array(each) for each in self._variables]
        with at_their_lines():
            return self._backend.operations(self._output, values, self._unpacked(batch)[0], self._model)

    def precise(self, batch: Batch) -> contextlib.AbstractContextManager[Precise]:
        ids = [self._shared.weights.id_of(each) if each.trainable else None for each in self._variables]
        values = [to_array(each) for each in self._variables]
        return in_float64(self._backend, self._model, self._output, values, ids, self._unpacked(batch)[0])


@contextlib.contextmanager
def _unregularised(model: Any) -> Iterator[None]:
    """Without dropout and penalties. What is compiled meanwhile stays so."""
    layers = model._flatten_layers()
    changes: list[tuple[Any, str, float | None]]
    changes = [(each, "rate", 0.0) for each in layers if "Dropout" in type(each).__name__]
    changes += [(each, name, 0.0) for each in layers for name in ("dropout", "recurrent_dropout")]
    changes += [(each, "_regularizer", None) for each in model.trainable_variables]
    changes += [(each, "activity_regularizer", None) for each in layers]
    with contextlib.ExitStack() as undo:
        for owner, name, value in changes:
            if (old := vars(owner).get(name)) and (value is None or isinstance(old, float)):
                undo.callback(vars(owner).__setitem__, name, old)
                vars(owner)[name] = value
        yield
