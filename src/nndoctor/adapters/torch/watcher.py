"""Where the adapter joins PyTorch, and what it does at each backward pass and update."""

import sys
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn, optim
from torch._C._dynamo import eval_frame
from torch._C._dynamo.eval_frame import get_eval_frame_callback
from torch.optim.optimizer import register_optimizer_step_post_hook, register_optimizer_step_pre_hook

from nndoctor.adapters.torch.audit import Audit
from nndoctor.adapters.torch.examination import Examination
from nndoctor.adapters.torch.forward import Forward
from nndoctor.adapters.torch.graph import LiveGraph
from nndoctor.adapters.torch.inventory import Inventory, births, loaded
from nndoctor.adapters.torch.numerics import Numerics, all_finite
from nndoctor.adapters.torch.relay import hide_dispatch
from nndoctor.adapters.torch.tensors import is_transformed, tensors_in
from nndoctor.adapters.torch.trace import Trace
from nndoctor.adapters.torch.wiring import from_call
from nndoctor.evidence.records import Attached, Site, WeightsRestored
from nndoctor.recording.evaluations import EvaluationLog
from nndoctor.recording.patches import RAISED, Finish, Patches
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.sampler import Thinning
from nndoctor.recording.samples import SampleLog
from nndoctor.recording.sites import is_users, to_sites, user_places


class Watcher:
    def __init__(self, recorder: Recorder, evaluations: EvaluationLog) -> None:
        self.recorder = recorder
        self.inventory = Inventory(recorder)
        self.samples = SampleLog(recorder)
        self.forward = Forward(recorder, self.inventory, evaluations)
        self.audit = Audit(recorder, self.inventory, self.samples)
        self.numerics = Numerics(recorder, self.inventory, self.forward.recent, self.forward.tracing)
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
        trace = self.forward.end_pass()
        unscaled, self._unscaled = self._unscaled, None
        self._passes += 1
        objective = self._begin(user_places(1))
        if objective is not None:
            audit.consider(("objective", objective))
        graph = LiveGraph(loss) if trace or audit.active or recorder.sampler.due else None
        examination = None
        if graph:
            attempt("model structure", self._describe, trace, graph)
        if graph and audit.active:
            attempt("loop audit", audit.before_backward, graph.leaves)
        if graph and trace and objective is not None:
            examination = attempt("loss wiring", Examination, recorder, trace, loss, graph)
        loss_finite = objective is None or numerics.note_loss(objective, loss if unscaled is None else unscaled)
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
                attempt("origin of a NaN", numerics.judge, objective, loss_finite, finite, checked)
            finally:
                self.in_backward = False
                if graph:
                    graph.release()
                if trace:
                    trace.tape.release()
                recorder.end_pass()
                self.forward.begin_pass()

        return finish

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
        if examination:
            self.recorder.attempt("loss wiring", examination.write, self.samples, objective, reached | hidden)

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

    def scaling(self, scaler: Any, outputs: Any = None, **_: Any) -> None:
        if scaler.is_enabled() and isinstance(outputs, Tensor):
            with torch._C.DisableTorchFunction():
                self._unscaled = outputs.detach()

    def loading(self, module: nn.Module, /, *_: Any, **__: Any) -> None:
        for each in module.modules():
            loaded[each] = True
        if module in self.forward.trained and self._restores():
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
        trace = self.forward.end_pass()
        self.numerics.flush()
        if trace and trace.failed_loss:
            objective = self._begin("a loss that raised")
            if objective is not None:
                comparison = from_call(trace.loss_calls[trace.failed_loss], trace.failed_loss, None)
                self.samples.wiring(objective, self.recorder.step, [comparison], list(trace.entries.values()))
        self.audit.note_movement(self.recorder.step)


def _is_compiled() -> bool:
    return torch.compiler.is_compiling() or get_eval_frame_callback() is not None


def attach(recorder: Recorder, patches: Patches, evaluations: EvaluationLog) -> Callable[[], None]:
    watcher = Watcher(recorder, evaluations)
    forward = watcher.forward

    def unwatched() -> bool:
        return _is_compiled() or watcher.in_backward or recorder.muted or recorder.is_other_trainer()

    def passing() -> bool:
        return torch.compiler.is_compiling() or forward.passing or unwatched() or recorder.is_other_thread()

    def on_update(action: Callable[[optim.Optimizer], None]) -> Callable[..., None]:
        def hook(optimizer: optim.Optimizer, *_: object) -> None:
            if not unwatched():
                recorder.attempt("loop audit", action, optimizer)

        return hook

    def on_parameter(module: nn.Module, _name: str, parameter: Tensor | None) -> None:
        # Libraries build a model without values, and then fill it from a checkpoint.
        if parameter is not None and parameter.is_meta:
            loaded[module] = True

    # Module calls are wrapped, not hooked: hooks get no keyword arguments, show in tracebacks and make `compile` warn.
    patches.observe(nn.Module, "__call__", "model calls", forward.module_call, passing)
    patches.observe(
        nn.Module, "__init__", "source lines", lambda module, /, *_, **__: births.note(module), _is_compiled
    )
    patches.observe(nn.Module, "load_state_dict", "model structure", watcher.loading, _is_compiled)
    patches.observe(optim.Optimizer, "__init__", "source lines", watcher.new_optimizer, _is_compiled)
    for owner in (nn.Module, optim.Optimizer):
        patches.observe(owner, "zero_grad", "loop audit", watcher.clearing, unwatched)
    patches.observe(Tensor, "backward", "backward passes", watcher.backward, unwatched)
    patches.observe(torch.autograd, "backward", "backward passes", watcher.backward, unwatched)
    patches.observe(torch.autograd, "grad", "backward passes", watcher.gradients, unwatched)
    patches.observe(torch.amp.GradScaler, "scale", "backward passes", watcher.scaling, unwatched)
    patches.observe(torch, "compile", "operations", watcher.compiling)
    patches.observe(torch.utils, "swap_tensors", "model structure", watcher.swapping)
    patches.observe(sys, "excepthook", "tracebacks", lambda _kind, error, _traceback: hide_dispatch(error))
    for handle in (
        register_optimizer_step_pre_hook(on_update(watcher.before_update)),
        register_optimizer_step_post_hook(on_update(watcher.after_update)),
        nn.modules.module.register_module_parameter_registration_hook(on_parameter),
    ):
        patches.on_undo(handle.remove)
    patches.on_undo(forward.stop)
    recorder.on_mute.append(forward.stand_down)
    # Dynamo must not compile our frames: all models would share their cache, and soon reach its limit.
    skip = eval_frame._FrameExecStrategy(eval_frame._FrameAction.SKIP, eval_frame._FrameAction.DEFAULT)
    for function in (nn.Module.__call__, passing, unwatched, _is_compiled):
        eval_frame.set_code_exec_strategy(function.__code__, skip)
    recorder.emit(Attached("PyTorch", torch.__version__))
    return watcher.finish
