"""Where the adapter joins PyTorch."""

import sys
from collections.abc import Callable

import torch
from torch import Tensor, nn, optim
from torch._C._dynamo import eval_frame
from torch._C._dynamo.eval_frame import get_eval_frame_callback
from torch.autograd import Function
from torch.optim import lr_scheduler
from torch.optim.optimizer import register_optimizer_step_post_hook, register_optimizer_step_pre_hook
from torch.utils.data import DataLoader

from nndoctor.adapters.torch.footprint import device_memory
from nndoctor.adapters.torch.inventory import births, loaded
from nndoctor.adapters.torch.passes import Passes
from nndoctor.adapters.torch.relay import hide_dispatch
from nndoctor.evidence.records import Attached
from nndoctor.recording.evaluations import EvaluationLog
from nndoctor.recording.patches import Patches
from nndoctor.recording.recorder import Recorder


def _is_compiled() -> bool:
    return torch.compiler.is_compiling() or get_eval_frame_callback() is not None


def attach(recorder: Recorder, patches: Patches, evaluations: EvaluationLog) -> Callable[[], None]:
    passes = Passes(recorder, evaluations)
    forward, schedules, snapshots = passes.forward, passes.schedules, passes.forward.snapshots

    def unwatched() -> bool:
        return _is_compiled() or passes.in_backward or recorder.muted or recorder.is_other_trainer()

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
    owner: type
    for owner in (nn.Module, DataLoader):
        patches.observe(owner, "__init__", "source lines", lambda made, /, *_, **__: births.note(made), _is_compiled)
    patches.observe(nn.Module, "train", "model modes", forward.modes.switching, forward.modes.is_switching)
    patches.observe(DataLoader, "__iter__", "data loaders", passes.loaders.starting, unwatched)
    patches.observe(nn.Module, "state_dict", "snapshots", snapshots.taking, unwatched)
    patches.observe(nn.Module, "load_state_dict", "snapshots", snapshots.loading, unwatched)
    patches.observe(torch, "save", "snapshots", snapshots.saving, unwatched)
    for kind in ("LRScheduler", "ReduceLROnPlateau", "SequentialLR", "ChainedScheduler"):
        patches.observe(getattr(lr_scheduler, kind), "__init__", "schedules", schedules.making, _is_compiled)
    patches.observe(optim.Optimizer, "load_state_dict", "schedules", schedules.resuming, unwatched)
    for name in ("clip_grad_norm_", "clip_grad_value_"):
        patches.observe(nn.utils, name, "loop audit", passes.clipping, unwatched)
    patches.observe(torch.amp.GradScaler, "unscale_", "loop audit", passes.unscaling, unwatched)
    patches.observe(nn.Module, "load_state_dict", "model structure", passes.loading, _is_compiled)
    patches.observe(optim.Optimizer, "__init__", "source lines", passes.new_optimizer, _is_compiled)
    for owner in (nn.Module, optim.Optimizer):
        patches.observe(owner, "zero_grad", "loop audit", passes.clearing, unwatched)
    patches.observe(Tensor, "backward", "backward passes", passes.backward, unwatched)
    patches.observe(torch.autograd, "backward", "backward passes", passes.backward, unwatched)
    patches.observe(torch.autograd, "grad", "backward passes", passes.gradients, unwatched)
    patches.observe(torch.amp.GradScaler, "scale", "backward passes", passes.scaling, unwatched)
    patches.observe(torch, "compile", "operations", passes.compiling)
    patches.observe(torch.utils, "swap_tensors", "model structure", passes.swapping)
    patches.observe(sys, "excepthook", "tracebacks", lambda _kind, error, _traceback: hide_dispatch(error))
    patches.observe(sys, "excepthook", "memory", lambda _kind, error, _traceback: passes.failing(error))
    if recorder.checking:
        apply = patches.observed(vars(Function)["apply"].__func__, "replica", forward.function_call, unwatched)
        patches.replace(Function, "apply", classmethod(apply))
    for handle in (
        register_optimizer_step_pre_hook(on_update(passes.before_update)),
        register_optimizer_step_post_hook(on_update(passes.after_update)),
        nn.modules.module.register_module_parameter_registration_hook(on_parameter),
    ):
        patches.on_undo(handle.remove)
    patches.on_undo(forward.stop)
    recorder.memory.device = device_memory
    recorder.on_mute.append(forward.stand_down)
    # Dynamo must not compile our frames: all models would share their cache, and soon reach its limit.
    skip = eval_frame._FrameExecStrategy(eval_frame._FrameAction.SKIP, eval_frame._FrameAction.DEFAULT)
    for function in (nn.Module.__call__, passing, unwatched, _is_compiled):
        eval_frame.set_code_exec_strategy(function.__code__, skip)
    recorder.emit(Attached("PyTorch", torch.__version__))
    return passes.finish
