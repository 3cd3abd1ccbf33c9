"""What the adapter does at each backward pass and update."""

import sys
from typing import Any

import torch
from torch import Tensor, nn, optim

from nndoctor.adapters.torch.audit import Audit
from nndoctor.adapters.torch.examination import Examination
from nndoctor.adapters.torch.footprint import measure_footprint
from nndoctor.adapters.torch.forward import Forward
from nndoctor.adapters.torch.graph import LiveGraph
from nndoctor.adapters.torch.inventory import Inventory, births, loaded
from nndoctor.adapters.torch.loaders import Loaders
from nndoctor.adapters.torch.matrices import sample_matrices
from nndoctor.adapters.torch.numerics import Numerics, all_finite
from nndoctor.adapters.torch.replicas import Replicas
from nndoctor.adapters.torch.schedules import Schedules
from nndoctor.adapters.torch.tensors import is_transformed, read_rows, tensors_in
from nndoctor.adapters.torch.trace import Trace
from nndoctor.adapters.torch.wiring import from_call
from nndoctor.evidence.records import Site, WeightsRestored
from nndoctor.recording.evaluations import EvaluationLog
from nndoctor.recording.footprint import is_out_of_memory
from nndoctor.recording.patches import RAISED, Finish
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.sampler import Thinning
from nndoctor.recording.samples import SampleLog
from nndoctor.recording.sites import is_users, to_sites, user_places


class Passes:
    def __init__(self, recorder: Recorder, evaluations: EvaluationLog) -> None:
        self.recorder = recorder
        self.inventory = Inventory(recorder)
        self.samples = SampleLog(recorder)
        self.forward = Forward(recorder, self.inventory, evaluations)
        self.audit = Audit(recorder, self.inventory, self.samples)
        self.numerics = Numerics(recorder, self.inventory, self.forward.recent, self.forward.tracing)
        self.schedules = Schedules(recorder, self.inventory)
        self.loaders = Loaders(recorder, lambda: self.forward.evaluation_calls)
        self._replicas = recorder.checking and Replicas(recorder.checking, self.inventory)
        self._feeds = evaluations.feeds
        self._gradients_scaled = False
        self.in_backward = False
        self._unscaled: Tensor | None = None
        self._update_depth = 0
        self._passes = 0
        self._restores = Thinning(100, 1.02)

    def backward(self, outputs: Any = None, *_: Any, **kwargs: Any) -> Finish | None:
        self.forward.stop()
        loss = next(iter(tensors_in(kwargs.get("tensors", outputs))), None)
        return None if loss is None or is_transformed() else self._training_pass(loss, stored=True)

    def gradients(self, *args: Any, **kwargs: Any) -> Finish | None:
        """`autograd.grad` trains only if it is asked about weights. A penalty or an attack asks about inputs."""
        self.forward.stop()
        given = dict(zip(("outputs", "inputs"), args, strict=False)) | kwargs
        loss, inputs = given.get("outputs"), tensors_in(given.get("inputs"))
        weights = any(isinstance(each, nn.Parameter) for each in inputs) or self.forward.model is None
        scalar = isinstance(loss, Tensor) and loss.numel() == 1
        if scalar and weights and not kwargs.get("create_graph") and not is_transformed():
            return self._training_pass(loss, stored=False)  # type: ignore[arg-type]
        self.in_backward = True

        def finish(_: object) -> None:
            self.in_backward = False
            self.forward.listen()

        return finish

    def _begin(self, site: object) -> int | None:
        model = self.forward.model

        def describe() -> tuple[str, tuple[Site, ...]]:
            return type(model).__name__ if model is not None else "tensors", to_sites(user_places(2))

        return self.recorder.begin_pass((site, self.forward.model_id, self.inventory.generation), describe)

    def _training_pass(self, loss: Tensor, *, stored: bool) -> Finish:
        recorder, audit, numerics, attempt = self.recorder, self.audit, self.numerics, self.recorder.attempt
        trace = self.forward.end_pass(loss)
        unscaled, self._unscaled = self._unscaled, None
        self._gradients_scaled = unscaled is not None
        self._passes += 1
        objective = self._begin(user_places(1))
        if objective is not None:
            audit.consider(("objective", objective))
            if self._feeds.wanted(objective):
                attempt("batches", self._note_batch, objective)
        plain_loss = loss if unscaled is None else unscaled
        step = self.forward.steps.step(plain_loss) if self.forward.steps else None
        if self._replicas and step and objective is not None:
            attempt("replica", self._replicas.add, objective, step, plain_loss)
        if self.loaders.started:
            attempt("data loaders", self.loaders.training)
        if recorder.sampler.due and loss.grad_fn is not None:
            loss.grad_fn.metadata["nndoctor"] = recorder.memory.mark(recorder.step)  # type: ignore[index]
        graph = LiveGraph(loss) if trace or audit.active or recorder.sampler.due else None
        examination = None
        if graph:
            attempt("model structure", self._describe, trace, graph)
        if graph and audit.active:
            attempt("loop audit", audit.before_backward, graph.leaves)
        if graph and trace and objective is not None:
            examination = attempt("loss wiring", Examination, recorder, trace, loss, graph)
        loss_finite = objective is None or numerics.note_loss(objective, plain_loss)
        self.in_backward = True

        def finish(result: Any) -> None:
            try:
                given: set[int] = set()
                if graph and audit.active and result is not RAISED:
                    finite = all_finite(leaf.grad for leaf in graph.leaves)
                    given = attempt("loop audit", audit.after_backward, objective, finite=finite) or set()
                if objective is None:
                    return
                if graph:
                    self._sample(objective, graph, given, examination)
                # A scaler overflows on purpose to find its scale, and skips those steps.
                finite = not stored or unscaled is not None or numerics.gradients_finite(objective)
                self.in_backward = False
                checked = examination if trace and trace.tape.checked else None
                attempt("origin of a NaN", numerics.judge, objective, loss_finite, finite, checked, step)
            finally:
                self.in_backward = False
                if graph:
                    graph.release()
                if trace:
                    trace.tape.release()
                recorder.end_pass()
                self.forward.begin_pass()

        return finish

    def _note_batch(self, objective: int) -> None:
        # Reading from a device would make every step wait for it.
        inputs = self.forward.fed
        if inputs is not None and inputs.is_cpu and (rows := read_rows(inputs)):
            self._feeds.add(objective, rows, None, read_rows)

    def _describe(self, trace: Trace | None, graph: LiveGraph) -> None:
        for root, called in trace.calls.items() if trace else ():
            self.inventory.describe_model(root, [module for module, _ in called.items()])
        if trace is None and (model := self.forward.model) is not None:
            self.inventory.describe_model(model)
        self.inventory.describe_tensors(graph.leaves)
        self.inventory.describe_optimizers()
        self.audit.note_movement(self.recorder.step - 1)

    def _sample(self, objective: int, graph: LiveGraph, given: set[int], examination: Examination | None) -> None:
        # Re-entrant checkpointing hides parameters from the graph, and they get their gradients all the same.
        hidden = {
            each for each, tensor in self.inventory.tensors().items() if tensor.is_leaf and tensor.grad is not None
        }
        reached = set(map(self.inventory.identify, graph.leaves))
        self.samples.reach(objective, reached | given)
        self.numerics.learn(objective, graph.leaves, examination)
        if self.recorder.sampler.due:
            self.recorder.attempt("schedules", self.schedules.sample)
            self.recorder.attempt("weights", self._sample_matrices, objective, graph.leaves)
        if examination:
            self.recorder.attempt("loss wiring", examination.write, self.samples, objective, reached | hidden)
            self.recorder.attempt("layers", examination.write_layers, self.samples, objective, self.forward.modes)

    def _sample_matrices(self, objective: int, leaves: list[Tensor]) -> None:
        values, gradients = sample_matrices({self.inventory.identify(each): each for each in leaves})
        self.samples.matrices(objective, self.recorder.step, values, {} if self._gradients_scaled else gradients)

    def before_update(self, optimizer: optim.Optimizer) -> None:
        self._update_depth += 1
        if self._update_depth > 1:
            return
        self.forward.stop()
        known = self.inventory.optimizer_id(optimizer)
        self.audit.consider(("optimizer", known))
        if self.audit.active:
            self.audit.before_update(known)

    def after_update(self, optimizer: optim.Optimizer) -> None:
        self._update_depth -= 1
        if self._update_depth:
            return
        if not self._passes:
            self._update_without_backward()
        if self.audit.active:
            self.audit.after_update(optimizer)
        self.inventory.updated(optimizer)
        self.forward.listen()

    def _update_without_backward(self) -> None:
        """A loop that forgot its backward pass, or gets its gradients another way, still takes steps."""
        trace = self.forward.end_pass()
        self._begin(user_places(1))
        if trace:
            self._describe(trace, LiveGraph())
            trace.tape.release()
        self.recorder.end_pass()
        self.forward.begin_pass()

    def clearing(self, *_: Any, **__: Any) -> Finish | None:
        def finish(_: object) -> None:
            with torch._C.DisableTorchFunction():
                self.audit.cleared()

        return finish if self.audit.active else None

    def unscaling(self, *_: Any, **__: Any) -> None:
        self._gradients_scaled = False

    def clipping(self, _parameters: Any = None, *args: Any, **kwargs: Any) -> None:
        # With no real limit, the call only measures the norm.
        limit = next(iter(args), kwargs.get("max_norm", kwargs.get("clip_value")))
        if not (isinstance(limit, int | float) and limit < 1e5):
            return
        if self._replicas:
            self._replicas.clipping(limit)
        if self.audit.active:
            with torch._C.DisableTorchFunction():
                self.audit.clipping(scaled=self._gradients_scaled)

    def scaling(self, scaler: Any, outputs: Any = None, **_: Any) -> None:
        if scaler.is_enabled() and isinstance(outputs, Tensor):
            self._unscaled = outputs

    def loading(self, module: nn.Module, /, *_: Any, **__: Any) -> None:
        for each in module.modules():
            loaded[each] = True
        # The best weights may as well go into a fresh copy of the model.
        if any(type(each) is type(module) for each, _ in self.forward.trained.items()) and self._restores():
            self.recorder.emit(WeightsRestored(self.recorder.step))

    def new_optimizer(self, optimizer: optim.Optimizer, /, *_: Any, **__: Any) -> Finish:
        births.note(optimizer)

        def finish(result: Any) -> None:
            if result is not RAISED:
                self.inventory.optimizer_id(optimizer)

        return finish

    def compiling(self, model: Any = None, **_: Any) -> None:
        """A function mode would make a compiled function compile again. Around a module, we can step aside."""
        caller = sys._getframe(3).f_code.co_filename
        if not isinstance(model, nn.Module) and is_users(caller):
            self.forward.can_trace = False
            self.recorder.turn_off("operations", "they are not followed in a program that compiles its own functions")

    def swapping(self, *tensors: Tensor, **named: Tensor) -> None:
        """`swap_tensors` refuses a tensor that has a weak reference."""
        self.forward.drop_trace()
        for tensor in (*tensors, *named.values()):
            self.inventory.forget(tensor)
            self.numerics.forget(tensor)

    def finish(self) -> None:
        trace = self.forward.end_pass(last=True)
        self.numerics.flush()
        if trace and trace.failed_loss:
            objective = self._begin("a loss that raised")
            if objective is not None:
                comparison = from_call(trace.loss_calls[trace.failed_loss], trace.failed_loss, None)
                self.samples.wiring(objective, self.recorder.step, [comparison], list(trace.entries.values()))
        self.audit.note_movement(self.recorder.step)
        self.schedules.sample()
        if self.recorder.failure:
            self.failing(self.recorder.failure)

    def failing(self, error: BaseException) -> None:
        """Best called before the exit handlers, in which torch takes down its kernels for tensors without values."""
        if is_out_of_memory(error) and (call := self.forward.latest_call):
            unmute = self.recorder.mute()
            try:
                self.recorder.emit(measure_footprint(self.recorder, error, call, self.inventory))
            finally:
                unmute()
