"""The seam between adapters and rules: plain data that names no framework's types."""

from nndoctor.evidence.records.base import Record, Site, Stats
from nndoctor.evidence.records.data import Inputs
from nndoctor.evidence.records.loop import Cut, Graph, LoopEvent, Movement, Reach
from nndoctor.evidence.records.loss import (
    Activation,
    DetachedTerm,
    Encoding,
    Expects,
    Extremes,
    Fit,
    LossKind,
    LossTerm,
    Padding,
)
from nndoctor.evidence.records.numerics import NonFiniteData, NonFiniteOperation, NonFiniteUntraced, Operand
from nndoctor.evidence.records.process import Attached, End, Exit, Gap, Launch
from nndoctor.evidence.records.progress import Evaluation, Losses
from nndoctor.evidence.records.structure import Objective, Optimizer, Parameter, WeightsRestored

__all__ = [
    "Activation",
    "Attached",
    "Cut",
    "DetachedTerm",
    "Encoding",
    "End",
    "Evaluation",
    "Exit",
    "Expects",
    "Extremes",
    "Fit",
    "Gap",
    "Graph",
    "Inputs",
    "Launch",
    "LoopEvent",
    "LossKind",
    "LossTerm",
    "Losses",
    "Movement",
    "NonFiniteData",
    "NonFiniteOperation",
    "NonFiniteUntraced",
    "Objective",
    "Operand",
    "Optimizer",
    "Padding",
    "Parameter",
    "Reach",
    "Record",
    "Site",
    "Stats",
    "WeightsRestored",
]
