"""A full sample of one training step."""

import dis
import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import keras
import numpy as np

from nndoctor.adapters.keras import optimizers
from nndoctor.adapters.keras.backend import Tensor, UnsafeError, variables
from nndoctor.adapters.keras.calls import tensors_in, to_array
from nndoctor.adapters.keras.cuts import UNNAMED, Nudged, find_cut, find_detached_terms
from nndoctor.adapters.keras.losses import LossReader
from nndoctor.adapters.keras.metrics import MetricFunctions
from nndoctor.adapters.keras.probe import Probe
from nndoctor.adapters.keras.shared import Shared
from nndoctor.evidence.records import BatchMetric, Cut, DetachedTerm, Graph, Layers, ModalLayer, Site
from nndoctor.recording.inputs import leading_rows
from nndoctor.recording.layers import LayerOutput
from nndoctor.recording.sites import is_users, to_sites, user_places
from nndoctor.recording.undisturbed import undisturbed

MOST_ROWS = 128
# Each new shape of batch costs a compilation.
MOST_SHAPES = 3
STEPS_BEFORE_STILL = 2
SAMPLES_WITH_GRADIENTS = 3


class Sampling:
    """For one model, as compiled once."""

    def __init__(self, shared: Shared, model: Any) -> None:
        self._recorder = recorder = shared.recorder
        self._backend = shared.backend
        self._samples = shared.samples
        self._weights = shared.weights
        self._modes = shared.modes
        self._model = model
        self._losses = LossReader(shared.backend, model, shared.compiled_at.get(model) or ())
        self._metrics = MetricFunctions(shared.backend, model)
        self._probes: dict[object, Probe] = {}
        self._rows = 0
        self._postponed = False
        self._optimizer = shared.optimizer_ids[model.optimizer] = recorder.new_id()
        self._owned: list[int] | None = None
        self._rate = optimizers.first_rate(model.optimizer)
        self._samples_taken = 0
        self._took_over = any(map(shared.weights.id_of, model.trainable_variables))
        self._continues = False
        self._modal: tuple[ModalLayer, ...] = ()
        self._layers: Sequence[LayerOutput] = ()
        self._cut: set[int] | None = None

    def structure(self, objective: int, frozen_at: Site | None) -> None:
        trainable = self._weights.trainable(self._model)
        if self._cut is not None or not trainable or not self._probes or self._recorder.is_off("loss wiring"):
            self._samples.reach(objective, set(trainable) - (self._cut or set()), None if trainable else frozen_at)
        if trainable != self._owned:
            self._owned = trainable
            record = optimizers.describe(
                self._model.optimizer, self._optimizer, self._recorder.step, trainable, self._rate
            )
            self._recorder.emit(replace(record, continues=self._continues))

    def is_settled(self) -> bool:
        young = self._samples_taken < SAMPLES_WITH_GRADIENTS
        return not young and bool(self._owned) and all(map(self._samples.has_moved, self._owned or ()))

    def updates(
        self, objective: int, step: int, before: Sequence[Tensor] | None, after: Sequence[Tensor], state: Any
    ) -> None:
        optimizer = optimizers.OptimizerState(self._model.optimizer, self._backend.optimizer_state(self._model, state))
        if rate := optimizer.record(self._optimizer, step):
            self._recorder.emit(rate)
        self._samples_taken += 1
        if self._samples_taken == 1:
            fresh = optimizer.updates <= self._model.steps_per_execution
            self._continues = fresh and self._took_over
        young = self._samples_taken <= SAMPLES_WITH_GRADIENTS
        self._weights.measure(self._model, objective, step, before, after, optimizer if young else None)

    def layers(self, objective: int, step: int, *, standard: bool) -> None:
        outputs, self._layers = self._layers, ()
        self._modal = self._modes.of(self._model, "training") if self._samples_taken <= 3 else self._modal
        resting = not standard and bool(self._modal) and not any(each.training for each in self._modal)
        if outputs or self._modal:
            self._recorder.emit(Layers(objective, step, self._samples.layers(objective, outputs), self._modal, resting))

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
        self._layers = observation.layers
        if len(observation.outputs) == 1 and (output := observation.outputs[0]).values.shape == output.shape:
            self._metrics.add(targets, output.values)
        fed_at = to_sites(user_places(1))
        entries = [replace(entry, sites=(*fed_at, *entry.sites)) for entry in observation.entries]
        self._samples.wiring(objective, step, comparisons, entries)

    def compare_metrics(self, sites: tuple[Site, ...]) -> None:
        recorder = self._recorder
        for name, place, batches, mean, whole in self._metrics.compare():
            cited = (*sites[:1], *to_sites([place]))
            recorder.emit(BatchMetric(recorder.objective, recorder.step, name, cited, batches, mean, whole))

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
            self._probes[shapes] = Probe(self._backend, self._model, self._weights.id_of)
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
