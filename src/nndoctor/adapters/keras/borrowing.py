"""Training a model for `examine`, and giving it back untouched."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import keras

from nndoctor.adapters.keras.backend import load_backend
from nndoctor.adapters.keras.calls import to_array
from nndoctor.errors import NndoctorError
from nndoctor.recording.undisturbed import undisturbed


@contextlib.contextmanager
def borrowed_trainer(model: Any, loss: Any, optimizer: Any) -> Iterator[Callable[[Any, Any], None]]:
    backend = load_backend()
    if backend is None or not isinstance(model, keras.Model) or not model.built:
        raise NndoctorError("the model must be a built `keras.Model`, on TensorFlow, JAX or torch: call it once first")
    if loss is None and not model.compiled:
        raise NndoctorError("the model needs a `loss`: compile it, or pass one")
    optimizer = keras.optimizers.get(optimizer or getattr(model, "optimizer", None) or "adam")
    kept = [(each, to_array(each)) for each in (*model.variables, *model.metrics_variables)]
    try:
        with undisturbed(model._flatten_layers()), backend.own_random_stream():
            own = type(optimizer).from_config(optimizer.get_config())
            if loss is not None:
                model.compile(own, loss)
            # JAX would take the same method for the same program, and reuse what it compiled.
            step = partial(type(model).train_step, model)
            vars(model).update(optimizer=own, train_function=None, steps_per_execution=1)
            vars(model).update({"train_step": step} if keras.backend.backend() == "jax" else {})
            yield model.train_on_batch
    finally:
        for variable, values in kept:
            variable.assign(values)
