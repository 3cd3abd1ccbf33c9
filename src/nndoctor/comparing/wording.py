"""A trial, put into words and into the order of `a` and `b`."""

from collections.abc import Iterator
from typing import TypeVar

from nndoctor.comparing.blame import Blame, weight_distances
from nndoctor.comparing.closeness import Distance
from nndoctor.comparing.result import Comparison, Row
from nndoctor.comparing.steps import Step
from nndoctor.comparing.trial import Trial
from nndoctor.comparing.weights import shapes
from nndoctor.rules.wording import listed

T = TypeVar("T")


def _ordered(trial: Trial, first: T, second: T) -> tuple[T, T]:
    return (first, second) if trial.task.implementations[0].name == "a" else (second, first)


def _both(trial: Trial, first: object, second: object) -> str:
    return "{} in a and {} in b".format(*_ordered(trial, first, second))


def describe(trial: Trial) -> Comparison:
    blame, rows, notes = trial.blame, list(_rows(trial)), list(_notes(trial))
    if blame is None:
        reach = "forward and backward" if trial.went_backward else "forward; no gradients were compared"
        summary = f"a and b agree at {len(rows)} value{'s' * (len(rows) > 1)}, {reach}."
        return Comparison((None, None), None, True, trial.went_backward, summary, rows, notes)
    one, other = (each.name if each else None for each in (blame.first, blame.second))
    layers = _ordered(trial, one, other) if one or other else ("loss", "loss")
    forward = blame.cause in ("output", "extra", "unpaired", "loss")
    summary = " ".join([*_sentences(trial, blame), *_hints(trial, blame)])
    paired = blame.cause != "unpaired"
    return Comparison(layers, "forward" if forward else "backward", paired, trial.went_backward, summary, rows, notes)


def _rows(trial: Trial) -> Iterator[Row]:
    links = {each.steps[0]: each for each in trial.links}
    for each in trial.pairs:
        weights = weight_distances(links[each.first], trial.yardstick, gradients=True) if each.first in links else {}
        yield Row(
            *_ordered(trial, each.first.label, each.second.label),
            each.forward.error if each.forward else None,
            each.backward.error if each.backward else None,
            max((distance.error for distance in weights.values()), default=None),
        )


def _sentences(trial: Trial, blame: Blame) -> Iterator[str]:
    first, second = blame.first, blame.second
    spans = ([each.label for each in ends if each] for ends in zip(blame.since, (first, second), strict=True))
    place = _both(trial, *(" to ".join(each) or "nothing" for each in spans))
    measured = _measured(trial, blame.distance) if blame.distance else ""
    match blame.cause:
        case "unpaired":
            yield f"Cannot pair the layers from here on: {place}."
            yield f"Their weights have shapes {_both(trial, *(shapes(x) if x else 'none' for x in (first, second)))}."
        case "extra":
            yield f"First difference, going forward: {place}. Only one side has this step."
        case "output" if first and second and not measured:
            yield f"First difference, going forward: {place}."
            yield f"The outputs have shapes {_both(trial, first.value.shape, second.value.shape)}."
        case "output":
            yield f"First difference, going forward: {place}. The outputs differ {measured}."
        case "loss":
            losses = _both(trial, *(f"{each.loss:.6g}" for each in trial.sides))
            yield f"First difference, going forward: the loss. The layers agree, but it is {losses}."
        case "loss gradient":
            yield f"First difference, going backward: the loss. The gradients that come from it differ {measured}."
        case "passed back":
            yield f"First difference, going backward: {place}."
            yield f"The gradients that arrive there agree, but those passed back differ {measured}."
        case "weight gradient":
            yield f"First difference, going backward: {place}. The gradients of the {blame.role} differ {measured}."
    if blame.unsure:
        yield "The gradient that arrives there was not compared, so the next layer may be passing back a wrong one."


def _measured(trial: Trial, distance: Distance) -> str:
    at, one, other = distance.worst
    values = _both(trial, f"{one:.6g}", f"{other:.6g}")
    if distance.factor:
        first, second = (each.name for each in trial.task.implementations)
        return f"by a factor: {second} has {distance.factor:.4g} times what {first} has"
    return f"by up to {distance.error:.2g} of their largest value: at {list(at)}, {values}"


def _hints(trial: Trial, blame: Blame) -> Iterator[str]:
    if blame.first is None or blame.second is None or blame.cause != "output":
        return
    for name, value in blame.first.settings.items():
        if (other := blame.second.settings.get(name, value)) != value and type(other) is type(value):
            yield f"`{name}` is {_both(trial, value, other)}."
    for made in (each for each in trial.links if each.steps[0] is blame.first and not trial.copied):
        distances = weight_distances(made, trial.yardstick, gradients=False)
        if roles := [role for role, each in distances.items() if not each.agrees]:
            yield f"The weights differ too: {listed(roles)}."


def _labels(steps: list[Step]) -> str:
    return listed([each.label for each in steps])


def _notes(trial: Trial) -> Iterator[str]:
    names = [each.name for each in trial.task.implementations]
    yield from _weight_notes(trial, names)
    for name, move in zip(names, trial.moves, strict=True):
        if move:
            yield f"{name} was given the inputs with their channels {'last' if move[1] == -1 else 'first'}."
    yield from () if trial.blame else _left_out(trial, names)
    rounded = ", plus one unit in the last written decimal" if trial.yardstick.decimals != (None, None) else ""
    yield f"Tolerance: {trial.yardstick.tolerance:g} of each tensor's largest value{rounded}."


def _weight_notes(trial: Trial, names: list[str]) -> Iterator[str]:
    first, second = trial.sides
    links = [each for each in trial.links if each.values(0)]
    if trial.copied:
        yield f"{names[1]} ran with the weights of {names[0]} in {len(links)} of {len(second.weighted)} layers."
    elif first.weighted or second.weighted:
        yield "No weights were copied: each side ran with its own."
    if trial.unlinked and not (trial.blame and trial.blame.cause == "unpaired"):
        place = _both(trial, *(each.label if each else "the end" for each in trial.unlinked))
        yield f"Weights could not be paired from {place}."
    for made in links:
        yield from (f"Only {names[at]} has a {role} in {made.steps[at].label}." for at, role in made.lone_roles())
    for kind in {kind for each in trial.links for kind in each.guessed}:
        end = "first" if kind in trial.reading.outputs_first else "last"
        yield f"Square {'convolution kernels' if kind else 'matrices'} were read with their outputs on the {end} axis."
    for step in (second.steps[index] for index in trial.reading.orders):
        yield f"The weights of {step.label} were reordered: the two sides flatten channels in different orders."


def _left_out(trial: Trial, names: list[str]) -> Iterator[str]:
    paired = {step for each in trial.pairs for step in (each.first, each.second)}
    linked = {step for each in trial.links for step in each.steps}
    for name, side in zip(names, trial.sides, strict=True):
        chosen = side.steps if side.handed_over else []
        if left := [each for each in chosen or side.outputs if each not in paired]:
            yield f"Not compared, for want of a counterpart: {_labels(left)} in {name}."
        if left := [each for each in chosen if each.weights and each.weights.gradients and each not in linked]:
            yield f"Not compared, for want of weights that fit: the weight gradients of {_labels(left)} in {name}."
    if (trial.sides[0].loss is None) != (trial.sides[1].loss is None):
        yield "The value of the loss was not compared: only one side has it."
