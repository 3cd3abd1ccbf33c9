"""Pairing the layers that have weights, and translating the weights of one into those of the other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from nndoctor.comparing.steps import Side, Step
from nndoctor.recording.arrays import Array
from nndoctor.recording.transcripts import Arrange, LayerWeights, Named

_NEUTRAL = {"bias": 0.0, "shift": 0.0, "scale": 1.0}
_STATISTICS = ("mean", "variance")


@dataclass(frozen=True)
class Reading:
    """What shapes cannot show about the weights."""

    outputs_first: frozenset[bool] = frozenset()
    """Which kernels of unknown layers begin with their outputs: False stands for matrices, True for convolutions."""
    orders: Mapping[int, Array] = field(default_factory=dict)
    """By the index of a step of the second side: the order in which the first side has that layer's inputs."""


@dataclass
class Link:
    steps: tuple[Step, Step]
    views: tuple[Arrange, Arrange]
    """Each turns one side's weights, or their gradients, into tensors of the same names and shapes."""
    turned: dict[bool, bool]
    """For the kinds of kernel whose shapes showed it: whether they begin with their outputs."""
    guessed: set[bool]
    """The kinds of kernel whose shapes did not."""

    def values(self, side: int) -> Named:
        return self.views[side](_held(self.steps[side]).values)

    def gradients(self, side: int) -> Named:
        found = self.views[side](_held(self.steps[side]).gradients)
        return {role: each for role, each in found.items() if role not in _STATISTICS}

    def translated(self, target: int) -> Named:
        """The other side's weights, as the target's layer stores them."""
        own, given = _held(self.steps[target]).values, self.values(1 - target)
        ends = np.cumsum([0, *(each.size for each in own.values())])

        def split(flat: Array) -> Named:
            return {name: flat[ends[at] : ends[at + 1]].reshape(x.shape) for at, (name, x) in enumerate(own.items())}

        # A view only moves elements about, so applying it to their positions tells where each belongs.
        positions = self.views[target](split(np.arange(ends[-1])))
        flat = np.concatenate([each.ravel() for each in own.values()]).astype(np.float64)
        for role, places in positions.items():
            flat[places] = given.get(role, _NEUTRAL.get(role.split()[-1], flat[places]))
            # PyTorch's recurrent layers have two biases where Keras's have their sum.
            if (twin := role.replace("bias", "recurrent bias")) in given and twin not in positions:
                flat[places] += given[twin]
        return split(flat)

    def lone_roles(self) -> Iterator[tuple[int, str]]:
        roles = [self.values(side) or self.gradients(side) for side in (0, 1)]
        for side in (0, 1):
            yield from ((side, each) for each in roles[side] if each not in roles[1 - side] and "recurrent" not in each)


def _held(step: Step) -> LayerWeights:
    return step.weights or LayerWeights({})


def _shown(step: Step) -> Named:
    weights = _held(step)
    return (weights.arrange or dict)(weights.values or weights.gradients)


def shapes(step: Step) -> str:
    return ", ".join(str(each.shape) for each in _held(step).values.values()) or "no weights"


def _optional(role: str) -> bool:
    return role.split()[-1] in (*_NEUTRAL, *_STATISTICS)


def _turn(array: Array) -> Array:
    return np.moveaxis(array, (0, 1), (-1, -2))


def link(first: Step, second: Step, reading: Reading) -> Link | None:
    """None where the weights do not fit."""
    views = [_held(each).arrange for each in (first, second)]
    made = Link((first, second), (views[0] or dict, views[1] or dict), {}, set())
    if views[0] and views[1]:
        one, other = _shown(first), _shown(second)
        shared = one.keys() & other.keys()
        if not shared or any(one[role].shape != other[role].shape for role in shared):
            return None
        if not all(map(_optional, one.keys() ^ other.keys())):
            return None
    elif not _assign_roles(made, 1 if views[0] else 0, reading):
        return None
    if (order := reading.orders.get(second.index)) is not None:
        plain = made.views[1]
        made.views = made.views[0], lambda weights: _reordered(plain(weights), order)
    return made


def _reordered(weights: Named, order: Array) -> Named:
    return {role: x[order] if len(x) == len(order) and role != "bias" else x for role, x in weights.items()}


def _assign_roles(made: Link, unknown: int, reading: Reading) -> bool:
    """Give each array of the unknown layer the first role that its shape fits."""
    free = _shown(made.steps[1 - unknown])
    plan: dict[str, tuple[str, bool, tuple[int, ...]]] = {}
    for name, array in _shown(made.steps[unknown]).items():
        for role, other in free.items():
            is_kernel = array.ndim == other.ndim > 1 and role != "table"
            straight = array.shape == other.shape if is_kernel else array.squeeze().shape == other.squeeze().shape
            turned = is_kernel and _turn(array).shape == other.shape
            if straight and turned:
                made.guessed.add(array.ndim > 2)
                turned = (array.ndim > 2) in reading.outputs_first
            elif is_kernel and (straight or turned):
                made.turned[array.ndim > 2] = turned
            if straight or turned:
                plan[name] = role, turned, free.pop(role).shape
                break
        else:
            return False

    def view(weights: Named) -> Named:
        planned = ((each, *plan[name]) for name, each in weights.items())
        return {role: (_turn(each) if turned else each).reshape(shape) for each, role, turned, shape in planned}

    made.views = (made.views[0], view) if unknown else (view, made.views[1])
    return all(map(_optional, free)) or not _held(made.steps[unknown]).values


def link_layers(first: Side, second: Side, reading: Reading) -> tuple[list[Link], tuple[Step | None, ...] | None]:
    """The links, and the layer of each side at which linking had to stop."""
    ones, others = first.weighted, second.weighted
    if not (ones and others) and (first.handed_over or second.handed_over):
        return [], None
    for is_candidate in (lambda one, other: one.name == other.name, lambda one, other: True):
        # Not strictly in order: two branches may be run in either.
        links, free = [], list(others)
        for one in ones if len(ones) == len(others) else ():
            fitting = (made for each in free if is_candidate(one, each) and (made := link(one, each, reading)))
            if found := next(fitting, None):
                links.append(found)
                free.remove(found.steps[1])
        if len(links) == len(ones) == len(others):
            return links, None
    links = []
    for one, other in zip(ones, others, strict=False):
        if not (found := link(one, other, reading)):
            break
        links.append(found)
    return links, tuple(next(iter(each[len(links) :]), None) for each in (ones, others))


def shown_by_shapes(links: Sequence[Link]) -> dict[bool, bool]:
    """One implementation keeps to one layout, so its oblong kernels tell how to read its square ones."""
    return {kind: turned for each in reversed(links) for kind, turned in each.turned.items()}
