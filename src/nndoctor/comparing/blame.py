"""From the pairs that differ to the layer that is the cause."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from nndoctor.comparing.closeness import Distance, Yardstick, largest
from nndoctor.comparing.pairing import Pair, pair
from nndoctor.comparing.steps import Side, Step
from nndoctor.comparing.weights import Link

Cause = Literal["output", "extra", "unpaired", "loss", "loss gradient", "passed back", "weight gradient"]


@dataclass(frozen=True)
class Blame:
    cause: Cause
    first: Step | None
    second: Step | None
    distance: Distance | None = None
    role: str = ""
    since: tuple[Step | None, Step | None] = None, None
    """For a side on which the cause may lie in any of several steps: the earliest of them."""
    unsure: bool = False
    """The gradient that the layer received was not there to be compared."""


def _unexplained(step: Step, agreed: set[Step]) -> list[Step]:
    """The steps that lead to this one since the last that agreed, the earliest first, and then itself."""
    chain = [step]
    while source := next((x for x in chain[0].sources if x not in agreed and (x.sources or x.weights)), None):
        chain.insert(0, source)
    return chain


def _earliest(chain: list[Step]) -> Step | None:
    return chain[0] if len(chain) > 1 else None


def _between(start: Step, end: Step) -> list[Step]:
    return [each for each in end.upstream() if each.index > start.index][::-1]


def blame_forward(
    first: Side, pairs: Sequence[Pair], unlinked: tuple[Step | None, ...] | None, yardstick: Yardstick
) -> Blame | None:
    wrong = next((each for each in pairs if not each.agrees), None)
    if wrong is None:
        return None
    agreed = {step for each in pairs if each.agrees for step in (each.first, each.second)}
    ends, cause = (wrong.first, wrong.second), "output"
    if unlinked and any(x and x.index <= end.index for x, end in zip(unlinked, ends, strict=True)):
        if not (unlinked[0] and unlinked[1]):
            return Blame("unpaired", unlinked[0], unlinked[1])
        ends, cause = (unlinked[0], unlinked[1]), "unpaired"
    ones, others = (_unexplained(each, agreed) for each in ends)
    if cause == "unpaired" and (first.handed_over or len(ones) == 1 or len(others) == 1):
        return Blame("unpaired", *ends)
    if first.handed_over:
        return Blame("output", *ends, wrong.forward, since=(None, _earliest(others)))
    if (ends[0] in agreed) != (ends[1] in agreed):
        return Blame("extra", *((None, others[0]) if ends[0] in agreed else (ones[0], None)))
    if (len(ones) == 1) != (len(others) == 1):
        alone, longer = (ones[0], others[0]) if len(ones) == 1 else (others[0], ones[0])
        # One side is already at its next layer with weights, and the other has something to do first.
        if alone.weights and not longer.weights:
            return Blame("extra", *((None, longer) if len(ones) == 1 else (longer, None)))
    return Blame("output", ones[0], others[0], pair(ones[0], others[0], yardstick).forward)


def weight_distances(made: Link, yardstick: Yardstick, *, gradients: bool) -> dict[str, Distance]:
    one, other = (made.gradients(side) if gradients else made.values(side) for side in (0, 1))
    if not gradients:
        # Compared as their sum, where the other side has only that.
        for own, rest in ((one, other), (other, one)):
            for role in [each for each in own if each.endswith("recurrent bias") and each not in rest]:
                plain = role.replace("recurrent ", "")
                own[plain] = own[plain] + own.pop(role)
    # The gradient of a bias before a batch normalisation is zero but for rounding, so the layer sets the scale.
    scale = max(map(largest, one.values()), default=0.0) if gradients else 0.0
    return {role: yardstick.measure(one[role], other[role], scale) for role in one if role in other}


def blame_backward(first: Side, pairs: Sequence[Pair], links: Sequence[Link], yardstick: Yardstick) -> Blame | None:
    measured = {each.first: each for each in pairs if each.backward}
    linked = {each.steps[0]: each for each in links}
    for step in reversed(first.steps):
        own = measured.get(step)
        if own and own.binding and own.backward and not own.backward.agrees:
            return _sender(first, own, measured)
        if step in linked and not step.encloses and (found := _weight_gradient(linked[step], yardstick, own is None)):
            return found
    # A block may use its own weights before its layers run, so a wrong gradient there can be any layer's doing.
    late = (_weight_gradient(each, yardstick, False) for each in reversed(links) if each.steps[0].encloses)
    return next(filter(None, late), None)


def _weight_gradient(made: Link, yardstick: Yardstick, unsure: bool) -> Blame | None:
    distances = weight_distances(made, yardstick, gradients=True).items()
    wrong = (Blame("weight gradient", *made.steps, x, role, unsure=unsure) for role, x in distances if not x.agrees)
    return next(wrong, None)


def _sender(first: Side, wrong: Pair, measured: dict[Step, Pair]) -> Blame:
    """A wrong gradient is the doing of the next layer whose own gradient is right."""
    downstream = {wrong.first}
    for step in first.steps[wrong.first.index + 1 :]:
        if not downstream.isdisjoint(step.sources):
            downstream.add(step)
            if (own := measured.get(step)) and own.backward and own.backward.agrees:
                since = _earliest(_between(wrong.first, step)), _earliest(_between(wrong.second, own.second))
                return Blame("passed back", step, own.second, wrong.backward, since=since)
    return Blame("loss gradient", None, None, wrong.backward)
