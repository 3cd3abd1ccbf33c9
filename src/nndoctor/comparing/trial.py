"""One comparison, under one reading of what the shapes leave open."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nndoctor.comparing.blame import Blame, blame_backward, blame_forward, weight_distances
from nndoctor.comparing.closeness import Yardstick
from nndoctor.comparing.pairing import pair_models, pair_values
from nndoctor.comparing.sides import Implementation
from nndoctor.comparing.weights import Link, Reading, link, link_layers, shown_by_shapes
from nndoctor.errors import NndoctorError
from nndoctor.recording.arrays import Array
from nndoctor.recording.transcripts import Backward, Loss, Named


@dataclass(frozen=True)
class Task:
    """Values that were handed over come first. Otherwise `a` does."""

    implementations: tuple[Implementation, Implementation]
    losses: tuple[Loss | None, Loss | None]
    copy_weights: bool
    tolerance: float | None


class Trial:
    def __init__(self, task: Task, reading: Reading, move: tuple[int, int] | None) -> None:
        """`move` is for the channels of the second side's inputs."""
        self.task, self.reading = task, reading
        self.moves = task.implementations[0].move, move
        self.sides = [each.side for each in task.implementations]
        self.yardstick = Yardstick.between(self.sides[0], self.sides[1], task.tolerance)
        self._link()
        self.copied = task.copy_weights and task.implementations[1].is_model and bool(self.links)
        self._weights: dict[str, Named] = {x.steps[1].name: x.translated(1) for x in self.links if self.copied}
        if self.copied or move != task.implementations[1].move:
            self._run(1, None)
        self._pair()
        self.went_backward = False
        self.blame = blame_forward(self.sides[0], self.pairs, self.unlinked, self.yardstick) or self._backward()

    @property
    def progress(self) -> tuple[int, int, int]:
        """How far the two agree."""
        forward = next((each.first.index for each in self.pairs if not each.agrees), len(self.sides[0].steps))
        weights, gradients = (
            sum(
                x.agrees for each in self.links for x in weight_distances(each, self.yardstick, gradients=kind).values()
            )
            for kind in (False, True)
        )
        return forward, weights, gradients

    def _run(self, side: int, backward: Backward) -> None:
        self.sides[side] = self.task.implementations[side].run(
            self._weights if side else {}, backward, self.moves[side]
        )

    def _link(self, more: Sequence[Link] = ()) -> None:
        self.links, self.unlinked = link_layers(self.sides[0], self.sides[1], self.reading)
        shown = shown_by_shapes([*self.links, *more])
        kinds = {kind for kind in (False, True) if shown.get(kind, kind in self.reading.outputs_first)}
        if kinds != self.reading.outputs_first:
            self.reading = replace(self.reading, outputs_first=frozenset(kinds))
            self.links, self.unlinked = link_layers(self.sides[0], self.sides[1], self.reading)

    def _pair(self) -> None:
        first, second = self.sides
        self._link()
        if first.handed_over:
            self.pairs = pair_values(first, second, self.yardstick)
            self._link(self._gradient_links())
            self.links += self._gradient_links()
        else:
            self.pairs = pair_models(first, second, self.links, self.yardstick)
        if not self.pairs:
            raise NndoctorError("no value of one side could be paired with a value of the other")

    def _gradient_links(self) -> list[Link]:
        """For layers that hand over the gradients of their weights, and have no link yet."""
        linked = {step for each in self.links for step in each.steps}
        found = []
        for each in self.pairs:
            owner = next((step for step in each.second.upstream() if step.weights), None)
            if each.first.weights and owner and linked.isdisjoint((each.first, owner)):
                found.append(link(each.first, owner, self.reading))
        return [each for each in found if each]

    def _backward(self) -> Blame | None:
        if not self._take_gradients():
            return None
        first, second = self.sides
        if first.loss is not None and second.loss is not None:
            distance = self.yardstick.measure(np.array(first.loss), np.array(second.loss))
            if not distance.agrees:
                return Blame("loss", None, None, distance)
        # A model that draws random numbers of its own may not give the same values again.
        found = blame_forward(first, self.pairs, self.unlinked, self.yardstick)
        self.went_backward = any(x.backward for x in self.pairs) or any(
            weight_distances(each, self.yardstick, gradients=True) for each in self.links
        )
        return found or blame_backward(first, self.pairs, self.links, self.yardstick)

    def _take_gradients(self) -> bool:
        """A model without a loss of its own starts from the gradient that the other side has at its output."""
        first, losses = self.sides[0], self.task.losses
        if not first.handed_over and not any(losses):
            # Not ones: the sum of a softmax or of a normalised layer is constant, and has no gradient.
            random = np.random.default_rng(0)
            shared = {each.first for each in self.pairs if each.second in self.sides[1].outputs}
            self._run(0, [random.standard_normal(each.value.shape) * (each in shared) for each in first.outputs])
            waiting = [1]
        else:
            for side in (0, 1):
                if losses[side]:
                    self._run(side, losses[side])
            waiting = [side for side in (0, 1) if self.task.implementations[side].is_model and not losses[side]]
        self._pair()
        for side in waiting:
            seeds = self._seeds(side)
            if seeds is None:
                if any(x.gradient is not None or (x.weights and x.weights.gradients) for x in first.steps):
                    raise NndoctorError(
                        "gradients were handed over, but the model has nothing to start its own from: "
                        "pass `loss=`, or hand over the 'grad' of the model's output"
                    )
                return False
            self._run(side, seeds)
            self._pair()
        return True

    def _seeds(self, side: int) -> list[Array] | None:
        seeds, found = [], False
        for output in self.sides[side].outputs:
            seed = np.zeros(output.value.size)
            for each in self.pairs:
                own, other = (each.second, each.first) if side else (each.first, each.second)
                if own is output and other.gradient is not None and each.layout:
                    found = True
                    if side:
                        seed[each.layout(np.arange(seed.size).reshape(own.value.shape))] = other.gradient
                    else:
                        seed = each.layout(other.gradient)
            seeds.append(seed.reshape(output.value.shape))
        return seeds if found else None
