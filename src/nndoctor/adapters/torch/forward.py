"""What happens between two backward passes: model calls, the operations of a sampled pass, and evaluation."""

import contextlib
import weakref
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn

from nndoctor.adapters.torch.footprint import FedCall
from nndoctor.adapters.torch.inventory import Inventory
from nndoctor.adapters.torch.modes import Modes
from nndoctor.adapters.torch.replay import MOST_BYTES, RecentCalls
from nndoctor.adapters.torch.scoring import Scoring
from nndoctor.adapters.torch.snapshots import Snapshots
from nndoctor.adapters.torch.steps import StepTape
from nndoctor.adapters.torch.tap import FAST_PATHS, Tap
from nndoctor.adapters.torch.tensors import is_transformed, main_input, tensors_in
from nndoctor.adapters.torch.trace import Trace
from nndoctor.adapters.torch.training_lines import TrainingLines
from nndoctor.recording.evaluations import EvaluationLog
from nndoctor.recording.patches import RAISED, Finish
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.sites import user_places
from nndoctor.recording.weak_table import WeakTable

# A teacher or a target network is called a few times before its student. More than that is evaluation.
CALLS_WITHOUT_GRADIENTS = 4


class Forward:
    def __init__(self, recorder: Recorder, inventory: Inventory, evaluations: EvaluationLog) -> None:
        self.passing = False
        """Module calls are of no interest for now."""
        self.trace: Trace | None = None
        self.steps: StepTape | None = None
        """Only in an examination."""
        self._in_function = False
        self._model: weakref.ref[nn.Module] | None = None
        self.model_id = 0
        self.can_trace = True
        self.fed: Tensor | None = None
        """The inputs that `model` was last given in this pass."""
        self.latest_call: FedCall | None = None
        self.evaluation_calls = 0
        self.modes = Modes()
        self.snapshots = Snapshots(recorder, inventory)
        self.recent = RecentCalls()
        self.trained: WeakTable[bool] = WeakTable()
        """Each model that a backward pass followed, and whether it was in training mode."""
        self._recorder = recorder
        self._inventory = inventory
        self._evaluations = evaluations
        self._scoring = Scoring(recorder, inventory, evaluations)
        self._lines = TrainingLines(evaluations)
        self._tap = Tap(self._hear)
        self._depth = 0
        self._idle_calls = 0
        self._gave_up = False
        self._traced_objectives = 0

    @property
    def model(self) -> nn.Module | None:
        """The first that this pass called with gradients on. Held weakly: a program frees one model for the next."""
        return None if self._model is None else self._model()

    def module_call(self, module: nn.Module, /, *args: Any, **kwargs: Any) -> Finish | None:
        self._tap.switch(False)
        if is_transformed():
            self.drop_trace()
            return None
        with_gradients = torch.is_grad_enabled()
        follow = None if self._depth else self._root_call(module, args, kwargs, with_gradients)
        trace, steps = self.trace, None if self._depth or self._in_function else self.steps
        random_state = torch.get_rng_state() if steps else None
        hidden = not with_gradients or "_orig_mod" in module._modules or module._compiled_call_impl is not None
        hidden = hidden or (isinstance(module, FAST_PATHS) and not module.training)
        if trace:
            trace.enter(module)
        self._depth += 1
        self.passing = trace is None or hidden
        # A loss module is a root call too, and evaluation has to see inside it.
        follows = self._depth == 1 and self._scoring.operations_left > 0 and not self._inventory.model_id(module)
        self._tap.switch(not self.passing or (follows and not any(module.children())))

        def finish(result: Any) -> None:
            self._tap.switch(False)
            self._depth -= 1
            self.passing = False
            if trace:
                if hidden and trace is self.trace:
                    trace.unseen_call(module, (args, kwargs), result)
                trace.leave(result if trace is self.trace else None)
            if steps:
                called = module._modules.get("_orig_mod") or module
                steps.note(called, type(module).__name__, (args, kwargs), result, random_state)
            if follow and result is not RAISED:
                follow(result)
            self.listen()

        return finish

    def function_call(self, kind: Any, /, *args: Any, **kwargs: Any) -> Finish | None:
        """An autograd function in loss code has to be run again as a whole, or its derivative would be lost."""
        if self.steps is None or self._depth or self._in_function:
            return None
        self._in_function = True

        def finish(result: Any) -> None:
            with torch._C.DisableTorchFunction():
                if self.steps:
                    self.steps.note(lambda *given: kind.apply(*given), kind.__name__, (args, kwargs), result)
            self._in_function = False

        return finish

    def _root_call(
        self, module: nn.Module, args: tuple[Any, ...], kwargs: dict[str, Any], with_gradients: bool
    ) -> Finish | None:
        """Note a call made by the program itself. What it gives follows the result to its labels."""
        model_id = self._inventory.model_id(module)
        scoring = not with_gradients or (not module.training and self.trained.get(module) is not False)
        tensors, places = tensors_in((args, kwargs)), user_places(3)
        if with_gradients:
            self._idle_calls = 0
            self.recent.keep(module, args, kwargs, tensors, places[:1])
            if model_id and (self.model is None or (not scoring and not self.model.training)):
                self._model, self.model_id = weakref.ref(module), model_id
        elif model_id:
            self._idle_calls += 1
        if self._idle_calls > CALLS_WITHOUT_GRADIENTS and self.model is None:
            self.drop_trace()
        elif model_id and self.trace is None:
            if with_gradients and not scoring and module not in self.trained and self.model is module:
                self._recorder.sampler.restart()
                self.trained[module] = True
            self.start_trace()
        if not model_id:
            return None
        if with_gradients:
            self._start_steps()
        inputs = main_input(tensors)
        if not any(each.grad_fn for each in tensors):
            self.latest_call = FedCall(weakref.ref(module), args, kwargs, with_gradients)
            self.fed = inputs if with_gradients and self.model is module else self.fed
        # A program that forgets `eval` may forget `no_grad` too. Then only the calling line tells it from training.
        unusual = with_gradients and self._lines.is_unusual(model_id, places)
        if not scoring and not unusual:
            self._scoring.operations_left = 0
            return None
        if self._recorder.step and module not in self.trained:
            return self._scoring.follow if self._scoring.operations_left > 0 else None
        self.evaluation_calls += scoring and module in self.trained
        follow = self._scoring.call(module, inputs, places, doubtful=not scoring)
        return self._lines.doubting(model_id, places, follow) if with_gradients else follow

    def start_trace(self) -> None:
        if self._recorder.sampler.due and self.can_trace and not self._gave_up and self.trace is None:
            # The first passes are checked for NaN as they run, which covers inline loss code too.
            self.trace = Trace(self._inventory, checked=self._traced_objectives < 2)

    def _start_steps(self) -> None:
        if self._recorder.checking and self.can_trace and self.steps is None:
            self.steps = StepTape()

    def drop_trace(self) -> None:
        if self.trace:
            self.trace.tape.release()
        self.trace = None

    def end_pass(self, loss: Tensor | None = None, *, last: bool = False) -> Trace | None:
        """Stop listening for a backward pass or an update, and hand over the trace."""
        self._tap.switch(False)
        trace, self.trace = self.trace, None
        self._traced_objectives += trace is not None
        self._scoring.stop()
        self._lines.settle(loss)
        self._evaluations.flush(training_follows=not last)
        if self.model is not None:
            self.trained[self.model] = self.model.training
        return trace

    def begin_pass(self) -> None:
        """A program without modules gives no sign of its next pass, so its trace starts now."""
        without_modules = self.model is None
        self._model, self.model_id, self._idle_calls, self._gave_up = None, 0, 0, False
        self.recent.clear()
        self.fed = self.latest_call = self.steps = None
        if without_modules:
            self.start_trace()
            self._start_steps()
            self.listen()

    def stop(self) -> None:
        self._tap.switch(False)

    def stand_down(self) -> None:
        self.stop()
        self.drop_trace()
        self._scoring.stop()
        self.recent.clear()
        self.fed = self.latest_call = self.steps = None

    def listen(self) -> None:
        # Without the module calls we could not step aside for the fast paths.
        self._tap.switch(self._is_listening() and not self.passing and not self._recorder.is_off("model calls"))

    def _is_listening(self) -> bool:
        return self.trace is not None or self._scoring.operations_left > 0 or bool(self.steps and not self._depth)

    def _hear(self, function: Any, name: str, args: tuple[Any, ...], kwargs: dict[str, Any], result: Any) -> bool:
        recorder = self._recorder
        if recorder.is_other_thread() or recorder.is_off("model calls"):
            return False
        return bool(recorder.attempt("operations", self._operation, function, name, args, kwargs, result))

    def _operation(self, function: Any, name: str, args: tuple[Any, ...], kwargs: dict[str, Any], result: Any) -> bool:
        if is_transformed() or (self.trace and self.trace.tape.full):
            self._gave_up = True
            self.drop_trace()
            self._scoring.stop()
        if self.steps and (self.steps.is_full or is_transformed()):
            self.steps = None
        if self.steps and not self._depth and not self._in_function:
            self.steps.note(function, name, (args, kwargs), result)
        if self.trace and not self.passing:
            self.trace.operation(name, args, kwargs, result)
        if self._scoring.operations_left > 0:
            # The best weights are put aside right after an evaluation, and not always through `state_dict`.
            if name in ("detach", "data") and type(args[0]) is nn.Parameter and isinstance(result, Tensor):
                self.snapshots.aliased(args[0], result)
            self._scoring.operation(name, args, kwargs, result)
        return self._is_listening()

    @contextlib.contextmanager
    def tracing(self) -> Iterator[Trace]:
        """Trace a replay. Its model call counts as a nested one, so it is not taken for the program's."""
        passing, self.passing = self.passing, False
        self.trace = trace = Trace(self._inventory, checked=True, most_bytes=4 * MOST_BYTES)
        self._depth += 1
        try:
            self.listen()
            yield trace
        finally:
            self._tap.switch(False)
            self._depth -= 1
            self.trace, self.passing = None, passing
