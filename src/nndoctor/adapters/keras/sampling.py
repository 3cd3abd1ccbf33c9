"""A full sample of one training step."""

import dis
import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import keras
import numpy as np

from nndoctor.adapters.keras.backend import Backend, Tensor, UnsafeError, variables
from nndoctor.adapters.keras.calls import births, tensors_in, to_array
from nndoctor.adapters.keras.cuts import UNNAMED, Nudged, find_cut, find_detached_terms
from nndoctor.adapters.keras.losses import LossReader
from nndoctor.adapters.keras.probe import Probe
from nndoctor.evidence.records import Cut, DetachedTerm, Graph, Optimizer, Parameter, Site
from nndoctor.recording.inputs import leading_rows
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.samples import SampleLog
from nndoctor.recording.sites import is_users, to_sites, user_places
from nndoctor.recording.undisturbed import undisturbed
from nndoctor.recording.weak_table import WeakTable

MOST_ROWS = 128
# Each new shape of batch costs a compilation.
MOST_SHAPES = 3
STEPS_BEFORE_STILL = 2


class Weights:
    """The ids and movement of all models' variables. Models can share layers."""

    def __init__(self, recorder: Recorder, samples: SampleLog) -> None:
        self._recorder = recorder
        self._samples = samples
        self._ids: WeakTable[int] = WeakTable()

    def trainable(self, model: Any) -> list[int]:
        if any(variable not in self._ids for variable in model.trainable_variables):
            for layer in model._flatten_layers():
                for variable in layer._trainable_variables:
                    if variable not in self._ids:
                        known = self._ids[variable] = self._recorder.new_id()
                        self._recorder.emit(Parameter(known, variable.path, tuple(variable.shape), births.site(layer)))
        return self.of(model.trainable_variables)

    def of(self, some: Sequence[Any]) -> list[int]:
        return [self._ids.get(variable) or 0 for variable in some]

    def is_still(self, variable: Any) -> bool:
        return not self._samples.has_moved(self._ids.get(variable) or 0)

    def compare(self, model: Any, step: int, values: Sequence[Tensor]) -> None:
        by_id = dict(zip(self.trainable(model), values, strict=False))
        self._samples.weights(step, by_id, lambda each: hash(to_array(by_id[each]).tobytes()))


class Sampling:
    """For one model, as compiled once."""

    def __init__(
        self,
        recorder: Recorder,
        backend: Backend,
        samples: SampleLog,
        weights: Weights,
        model: Any,
        sites: tuple[Site, ...],
    ) -> None:
        self._recorder = recorder
        self._backend = backend
        self._samples = samples
        self._weights = weights
        self._model = model
        self._losses = LossReader(backend, model, sites)
        self._probes: dict[object, Probe] = {}
        self._rows = 0
        self._postponed = False
        self._optimizer = recorder.new_id()
        self._owned: list[int] | None = None
        # Read now, because JAX empties the variable during `fit`. A schedule has no single rate.
        rate = getattr(model.optimizer, "_learning_rate", None)
        self._rate = float(to_array(rate.value)) if isinstance(rate, keras.Variable) else None
        self._cut: set[int] | None = None

    def structure(self, objective: int, frozen_at: Site | None) -> None:
        trainable = self._weights.trainable(self._model)
        if self._cut is not None or not trainable or not self._probes or self._recorder.is_off("loss wiring"):
            self._samples.reach(objective, set(trainable) - (self._cut or set()), None if trainable else frozen_at)
        if trainable != self._owned:
            self._owned = trainable
            optimizer = self._model.optimizer
            kind, site = type(optimizer).__name__, births.site(optimizer)
            self._recorder.emit(
                Optimizer(self._optimizer, self._recorder.step, kind, site, tuple(trainable), self._rate)
            )

    def wiring(self, objective: int, step: int, values: Sequence[Tensor], batch: Any, *, streamed: bool) -> None:
        rows = min(MOST_ROWS, *(max(4, 2 * leading_rows(each.shape)) for each in tensors_in(batch)))
        batch = keras.tree.map_structure(lambda each: None if each is None else to_array(each)[:rows], batch)
        inputs, targets, weights = keras.utils.unpack_x_y_sample_weight(batch)
        probe = self._probe(inputs)
        # Once only, so that a stream of odd shapes does not make every step a sample.
        self._postponed = probe is None and not self._postponed
        if self._postponed:
            self._recorder.sampler.postpone()
        if probe is None:
            return
        # While `tf.data` reads a generator, the program's code is drawing random numbers in another thread.
        layers, shared_random = self._model._flatten_layers(), streamed and keras.backend.backend() == "tensorflow"
        if shared_random and any(map(_may_draw_in_python, layers)):
            raise UnsafeError("the model and its data pipeline may share Python's or NumPy's random numbers")
        with undisturbed(layers, rewind_random=not shared_random):
            observation = probe.observe(values, inputs)
            plain_loss = type(self._model).compute_loss is keras.Model.compute_loss and self._model._compile_loss
            comparisons = list(self._losses.comparisons(observation.outputs, targets, weights)) if plain_loss else []
            nudged = Nudged(self._backend, self._model, values, inputs)
            self._look_for_cuts(objective, step, nudged, observation.added_losses)
        fed_at = to_sites(user_places(1))
        entries = [replace(entry, sites=(*fed_at, *entry.sites)) for entry in observation.entries]
        self._samples.wiring(objective, step, comparisons, entries)

    def _probe(self, inputs: Any) -> Probe | None:
        arrays = tensors_in(inputs)
        shapes = (tuple((each.shape, each.dtype) for each in arrays), tuple(map(id, variables(self._model))))
        if shapes not in self._probes and self._backend.traces:
            last_of_epoch = len(arrays[0]) < self._rows
            if last_of_epoch or len(self._probes) >= MOST_SHAPES:
                return None
        self._rows = self._rows or len(arrays[0])
        if shapes not in self._probes:
            self._probes = self._probes if self._backend.traces else {}
            self._probes[shapes] = Probe(self._backend, self._model)
        return self._probes[shapes]

    def _look_for_cuts(self, objective: int, step: int, nudged: Nudged, added_losses: int) -> None:
        """Once for each model. Gradients are costly to trace, so only where something gives cause."""
        if self._cut is not None:
            return
        still = any(self._weights.is_still(each) and len(each.shape) > 1 for each in self._model.trainable_variables)
        if still and step <= STEPS_BEFORE_STILL:
            return
        self._cut = set()
        if still and (found := find_cut(nudged, self._weights.is_still)):
            lost, operation, sites = found
            self._cut = set(self._weights.of(lost))
            self._recorder.emit(Cut(objective, step, tuple(sorted(self._cut)), operation, sites))
        for sites in find_detached_terms(nudged, added_losses):
            self._recorder.emit(DetachedTerm(objective, step, UNNAMED, None, sites))
        self._recorder.emit(Graph(objective, step))


def _may_draw_in_python(layer: Any) -> bool:
    code, scope = getattr(layer.call, "__code__", None), getattr(layer.call, "__globals__", {})
    if code is None or not is_users(code.co_filename):
        return False
    # `random.x` or `np.random`, and not `tf.random` or `keras.random`.
    return any(
        used.opname == "LOAD_GLOBAL"
        and (scope.get(used.argval) is random or (scope.get(used.argval) is np and then.argval == "random"))
        for used, then in pairwise(dis.get_instructions(code))
    )
