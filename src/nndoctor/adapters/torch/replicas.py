"""Making a replica of each objective's first step, and giving it the batches that follow."""

import torch
from torch import Tensor

from nndoctor.adapters.torch.fields import Fields
from nndoctor.adapters.torch.graph import LiveGraph
from nndoctor.adapters.torch.inventory import Inventory
from nndoctor.adapters.torch.replica import TorchReplica
from nndoctor.adapters.torch.steps import Step
from nndoctor.adapters.torch.tensors import can_sample
from nndoctor.recording.checking import Checking


class Replicas:
    def __init__(self, checking: Checking, inventory: Inventory) -> None:
        self._checking = checking
        self._inventory = inventory
        self._latest: TorchReplica | None = None
        self._seen: set[int] = set()

    def add(self, objective: int, step: Step, loss: Tensor) -> None:
        if objective not in self._seen:
            self._seen.add(objective)
            self._make(objective, step, loss)
        replica = self._checking.replicas.get(objective)
        self._latest = replica if isinstance(replica, TorchReplica) else None
        if self._latest:
            self._latest.note_optimizers()
            if not self._latest.recorded.is_full:
                self._latest.add(step)

    def _make(self, objective: int, step: Step, loss: Tensor) -> None:
        if torch.distributed.is_available() and torch.distributed.is_initialized():
            return
        graph, fields = LiveGraph(loss), Fields(step)
        first_use = {
            id(child.variable): node._sequence_nr()
            for node in graph.nodes
            for child, _ in node.next_functions
            if hasattr(child, "variable")
        }
        trained = sorted(graph.leaves, key=lambda each: -first_use[id(each)])
        if fields.inputs and trained and all(map(can_sample, trained)):
            self._checking.offer(objective, TorchReplica(step, fields, loss.mean().item(), trained, self._inventory))
        graph.release()

    def clipping(self, limit: float) -> None:
        if self._latest:
            self._latest.clip = limit
