"""The seam between adapters and rules: plain data that names no framework's types."""

from nndoctor.evidence.records.base import Record, Site, Stats
from nndoctor.evidence.records.data import Batches, Inputs, Loader
from nndoctor.evidence.records.layers import Layer, LayerKind, Layers, Matrix, ModalLayer, Weights
from nndoctor.evidence.records.loop import Clipping, Cut, Graph, LoopEvent, Movement, Reach, StaleSnapshot
from nndoctor.evidence.records.loss import (
    Activation,
    Answers,
    DetachedTerm,
    Encoding,
    Expects,
    Extremes,
    Fit,
    Leak,
    LossKind,
    LossTerm,
    Padding,
)
from nndoctor.evidence.records.memory import Holder, Memory, OutOfMemory
from nndoctor.evidence.records.numerics import NonFiniteData, NonFiniteOperation, NonFiniteUntraced, Operand
from nndoctor.evidence.records.process import Attached, End, Exit, Gap, Launch, Source
from nndoctor.evidence.records.progress import Accuracy, BatchMetric, Evaluation, Feed, Losses
from nndoctor.evidence.records.schedules import Rate, Schedule
from nndoctor.evidence.records.structure import Objective, Optimizer, Parameter, WeightsRestored

__all__ = [
    "Accuracy",
    "Activation",
    "Answers",
    "Attached",
    "BatchMetric",
    "Batches",
    "Clipping",
    "Cut",
    "DetachedTerm",
    "Encoding",
    "End",
    "Evaluation",
    "Exit",
    "Expects",
    "Extremes",
    "Feed",
    "Fit",
    "Gap",
    "Graph",
    "Holder",
    "Inputs",
    "Launch",
    "Layer",
    "LayerKind",
    "Layers",
    "Leak",
    "Loader",
    "LoopEvent",
    "LossKind",
    "LossTerm",
    "Losses",
    "Matrix",
    "Memory",
    "ModalLayer",
    "Movement",
    "NonFiniteData",
    "NonFiniteOperation",
    "NonFiniteUntraced",
    "Objective",
    "Operand",
    "Optimizer",
    "OutOfMemory",
    "Padding",
    "Parameter",
    "Rate",
    "Reach",
    "Record",
    "Schedule",
    "Site",
    "Source",
    "StaleSnapshot",
    "Stats",
    "Weights",
    "WeightsRestored",
]
