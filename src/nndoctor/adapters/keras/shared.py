"""What the parts of the adapter have in common."""

import weakref
from dataclasses import dataclass, field
from typing import Any

from nndoctor.adapters.keras.backend import Backend
from nndoctor.adapters.keras.modes import Modes
from nndoctor.adapters.keras.weights import Weights
from nndoctor.evidence.records import Site
from nndoctor.recording.evaluations import EvaluationLog
from nndoctor.recording.recorder import Recorder
from nndoctor.recording.samples import SampleLog
from nndoctor.recording.weak_table import WeakTable


@dataclass
class Shared:
    recorder: Recorder
    backend: Backend
    samples: SampleLog
    weights: Weights
    evaluations: EvaluationLog
    modes: Modes = field(default_factory=Modes)
    compiled_at: WeakTable[tuple[Site, ...]] = field(default_factory=WeakTable)
    frozen_at: WeakTable[Site] = field(default_factory=WeakTable)
    optimizer_ids: WeakTable[int] = field(default_factory=WeakTable)
    arrays: tuple[Any, ...] | None = None
    """What the running `fit` was given, unless it reads a stream."""
    latest_step: tuple[weakref.ref[Any], int | None] | None = None
    """The model whose training step was last sampled or raised, and the rows of its batch."""
