"""Which value of one side is which of the other. The first side is the one that was handed over, if any was."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from nndoctor.comparing.closeness import Distance, Layout, Yardstick
from nndoctor.comparing.steps import Side, Step
from nndoctor.comparing.weights import Link


@dataclass
class Pair:
    first: Step
    second: Step
    binding: bool
    """They are meant to be equal. Other pairs were only found to be, and help to narrow a difference down."""
    forward: Distance | None = None
    """None where the shapes do not fit."""
    backward: Distance | None = None
    layout: Layout | None = None

    @property
    def agrees(self) -> bool:
        return self.forward is not None and self.forward.agrees


def pair(first: Step, second: Step, yardstick: Yardstick, *, binding: bool = True) -> Pair:
    made = Pair(first, second, binding)
    if found := yardstick.closest(first, second):
        made.forward, made.layout = found
        if made.agrees and first.gradient is not None and second.gradient is not None:
            made.backward = yardstick.measure(first.gradient, found[1](second.gradient))
    return made


def pair_models(first: Side, second: Side, links: Sequence[Link], yardstick: Yardstick) -> list[Pair]:
    """Layers with weights go by their links. What lies between goes by value: frameworks divide it differently."""
    pairs = [pair(*each, yardstick) for each in zip(first.inputs, second.inputs, strict=False)]
    pairs = [each for each in pairs if each.agrees]
    # A recurrent layer may give its last state in one framework, and all its states in the other.
    pairs += [made for each in links if (made := pair(*each.steps, yardstick)).forward]
    known = {(each.first, each.second) for each in pairs}
    for output, in_place in zip(first.outputs, second.outputs, strict=False):
        # Keras sorts a dict of outputs, and PyTorch does not.
        tried = (pair(output, each, yardstick) for each in (in_place, *second.outputs))
        made = next((each for each in tried if each.agrees), None) or pair(output, in_place, yardstick)
        pairs += [] if (made.first, made.second) in known else [made]
    taken = {step for each in pairs for step in (each.first, each.second)}
    for step in (each for each in first.steps if each not in taken):
        tried = (pair(step, each, yardstick, binding=False) for each in second.steps if each not in taken)
        if found := next((each for each in tried if each.agrees), None):
            pairs.append(found)
            taken.add(found.second)
    return sorted(pairs, key=lambda each: each.first.index)


def pair_values(first: Side, second: Side, yardstick: Yardstick) -> list[Pair]:
    """Each value goes with one that equals it, and failing that with the likeliest between its neighbours' partners."""
    found: dict[Step, Pair] = {}
    free, reached = list(second.steps), -1
    for step in first.steps:
        tried = (pair(step, each, yardstick) for each in sorted(free, key=lambda each: each.index < reached))
        if equal := [each for each in tried if each.agrees]:
            # A value that passes a layer unchanged is there twice, and may have two gradients.
            found[step] = next((each for each in equal if each.backward and each.backward.agrees), equal[0])
            free.remove(found[step].second)
            reached = found[step].second.index
    pairs: list[Pair] = []
    kinds = {each.second.kind for each in found.values()}
    for step in first.steps:
        start = pairs[-1].second.index if pairs else len(second.inputs) - 1
        stop = next((each.second.index for each in found.values() if each.first.index > step.index), math.inf)
        between = [each for each in free if start < each.index < stop]
        if made := found.get(step) or _likeliest(step, between, kinds, yardstick, last=stop == math.inf):
            pairs.append(made)
    return _with_missing_activation(pairs, second, yardstick)


def _likeliest(step: Step, candidates: list[Step], kinds: set[str], yardstick: Yardstick, *, last: bool) -> Pair | None:
    """Within the next layer, of a kind that other values were taken from, and close."""
    weighted = [each.index for each in candidates if each.weights]
    next_layer = weighted[1] if len(weighted) > 1 else math.inf
    ranked = [
        ((each.index >= next_layer and each.name != step.name, each.kind not in kinds, made.forward.error), made)
        for each in candidates
        if (made := pair(step, each, yardstick)).forward
    ]
    if ranked:
        return min(ranked, key=lambda each: each[0])[1]
    return pair(step, candidates[0], yardstick) if candidates and last else None


def _with_missing_activation(pairs: list[Pair], second: Side, yardstick: Yardstick) -> list[Pair]:
    """A layer that forgot its activation equals the other side's value from before it, and the next would be blamed.

    So where the earlier values were all taken after their activations, the last that agrees is held to that too.
    """
    agreeing = next((at for at, each in enumerate(pairs) if not each.agrees), len(pairs))
    taken = {each.second for each in pairs}

    def skipped(made: Pair) -> Pair | None:
        for each in second.steps[made.second.index + 1 :]:
            if each.weights or each in taken or each.value.shape != made.second.value.shape:
                return None
            if not (other := pair(made.first, each, yardstick)).agrees:
                return other
        return None

    if agreeing < 2 or any(map(skipped, pairs[: agreeing - 1])):
        return pairs
    if agreeing == len(pairs) and any(each.weights for each in second.steps[pairs[-1].second.index + 1 :]):
        return pairs
    return [*pairs[: agreeing - 1], skipped(pairs[agreeing - 1]) or pairs[agreeing - 1], *pairs[agreeing:]]
