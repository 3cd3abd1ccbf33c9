"""The first step at which two trainings differ. Only steps that both runs measured can be compared."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nndoctor.evidence.curve import Curve
from nndoctor.evidence.records import Evaluation, Inputs, Layers, LossTerm, Site, Stats, Weights
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.recording.curves import EXACT_STEPS

# Room for our own sums in float64, and far below the last bit of a float32.
TOLERANCE = 1e-10
# The order of things within a step. The weights are those from before its update.
DATA, WEIGHTS, OUTPUTS, LOSS, GRADIENTS, EVALUATION = range(6)


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    layer: str | None = None
    site: Site | None = None


@dataclass(frozen=True)
class Parting:
    step: int
    stage: int
    figure: Figure
    other: float
    """The second run's value."""
    since: int | None = None
    """For a mean of late losses: its first step."""


Figures = dict[tuple[int, int, tuple[object, ...]], Figure]
"""By step, stage, and what tells the figures of a stage apart."""


def differ(one: float, other: float) -> bool:
    return not (math.isclose(one, other, rel_tol=TOLERANCE) or (math.isnan(one) and math.isnan(other)))


def _of_data(name: str, stats: Stats) -> Iterator[Figure]:
    for what in ("mean", "std", "minimum", "maximum"):
        yield Figure(f"the {what} of the {name}", getattr(stats, what))


def figures(run: Run, training: Training) -> Figures:
    """Those that depend on the step alone, and not on which steps were sampled before it."""
    found: Figures = {}
    for inputs in training.all(Inputs):
        found |= {(inputs.step, DATA, (inputs.index, x.what)): x for x in _of_data("inputs", inputs.stats)}
    for term in (each for each in training.all(LossTerm) if not each.learned_target):
        found |= {(term.step, DATA, (term.index, x.what)): x for x in _of_data("targets", term.target)}
    # Ids are handed out as things are seen, so they need not be the same in two runs.
    places = {parameter: at for at, parameter in enumerate(sorted(training.dynamics.first))}
    for weights in training.all(Weights):
        for matrix in weights.matrices:
            known, at = run.parameters.get(matrix.parameter), places[matrix.parameter]
            name, site = (known.name, known.site) if known else (f"matrix {at + 1}", None)
            found[weights.step, WEIGHTS, (at, "size")] = Figure("the size of its weights", matrix.size, name, site)
            moved = Figure("how far its weights have moved", matrix.drift, name, site)
            found[weights.step, WEIGHTS, (at, "drift")] = moved
        for matrix in reversed(weights.matrices):
            own = found[weights.step, WEIGHTS, (places[matrix.parameter], "size")]
            if matrix.gradient is not None:
                gradient = Figure("the size of its gradient", matrix.gradient, own.layer, own.site)
                found[weights.step, GRADIENTS, (places[matrix.parameter],)] = gradient
    for layers in training.all(Layers):
        for at, layer in enumerate(layers.layers):
            known = run.parameters.get(layer.parameter or -1)
            name = known.name.rpartition(".")[0] or known.name if known else f"{layer.name}, layer {at + 1}"
            site = next(iter(layer.sites), None)
            found[layers.step, OUTPUTS, (at,)] = Figure("the size of its output", layer.scale, name, site)
    lines: dict[tuple[Site, ...], int] = {}
    for each in training.all(Evaluation):
        line = lines.setdefault(each.sites, len(lines))
        for what, value in (("loss", each.loss), ("accuracy", each.accuracy)):
            if value is not None:
                key = each.step, EVALUATION, (line, each.calls, each.rows, what)
                found.setdefault(key, Figure(f"the {what} of an evaluation", value))
    return found


def sampled_partings(one: Figures, other: Figures) -> Iterator[Parting]:
    for key, figure in one.items():
        if key in other and differ(figure.value, other[key].value):
            yield Parting(key[0], key[1], figure, other[key].value)


def loss_parting(one: Curve, other: Curve) -> Parting | None:
    """Late points are means over stretches that end wherever a run wrote its file, so go from shared end to end."""
    steps, ones, others = np.intersect1d(one.steps, other.steps, return_indices=True)
    # Otherwise the number of losses in a stretch is not known from its length.
    regular = all(len(np.unique(np.diff(each.steps[: EXACT_STEPS - 1]))) == 1 for each in (one, other))
    for at, step in enumerate(steps.tolist()):
        if max(ones[at], others[at]) < EXACT_STEPS - 1:
            values, since = (float(one.values[ones[at]]), float(other.values[others[at]])), None
        elif at and (regular or ones[at] - ones[at - 1] == others[at] - others[at - 1] == 1):
            values = _mean(one, ones[at - 1], ones[at]), _mean(other, others[at - 1], others[at])
            since = int(steps[at - 1]) + 1
        else:
            continue
        if differ(*values):
            return Parting(step, LOSS, Figure("the mean loss" if since else "the loss", values[0]), values[1], since)
    return None


@np.errstate(all="ignore")
def _mean(curve: Curve, after: int, last: int) -> float:
    return float(np.average(curve.values[after + 1 : last + 1], weights=np.diff(curve.steps[after : last + 1])))
