"""Digests of how training began, for comparing two starts."""

import hashlib
from collections.abc import Iterable, Mapping

from nndoctor.evidence.records import Start
from nndoctor.recording.arrays import Array
from nndoctor.recording.replica import Replica


def _digest(parts: Iterable[Array]) -> str:
    digest = hashlib.blake2b(digest_size=8)
    for each in parts:
        digest.update(repr(each.tolist()).encode() if each.dtype == object else each.tobytes())
    return digest.hexdigest()


def describe_start(objective: int, replica: Replica, generators: Mapping[str, str]) -> Start:
    weights, batch = _digest(replica.first_weights()), _digest(replica.recorded.batches[0])
    return Start(objective, weights, batch, tuple(generators.items()))
