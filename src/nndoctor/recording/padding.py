"""Finding padded positions in a batch of sequences, and whether the loss counts them."""

from collections.abc import Iterator, Sequence

import numpy as np

from nndoctor.evidence.records import Padding
from nndoctor.recording.arrays import Array


def measure_padding(inputs: Sequence[Array], targets: Array, counted: Array) -> Padding | None:
    """`targets` and `counted` have one row for each position, in the order of the inputs' first two axes."""
    for sequences in inputs:
        rows, length, *_ = (*sequences.shape, 0)
        if len(targets) not in (rows * length, rows * (length - 1)):
            continue
        for padded in _padded_positions(sequences):
            # Next-token targets are one shorter than the tokens that the model was given.
            aligned = padded if padded.size == len(targets) else padded[:, :-1]
            if aligned.size != len(targets) or not aligned.any():
                continue
            there = targets[aligned.ravel()]
            usual = np.median(there, axis=0)
            if (there == usual).all(-1).mean() >= 0.9:
                value = usual.argmax() if len(usual) > 1 and usual.any() else usual[0]
                return Padding(float(aligned.mean()), float(counted[aligned.ravel()].mean()), float(value))
    return None


def _padded_positions(inputs: Array) -> Iterator[Array]:
    """Runs of one filler at the same end of each row, of differing lengths, that hardly occurs elsewhere."""
    if inputs.ndim not in (2, 3) or min(inputs.shape[:2]) < 2:
        return
    frames = inputs.reshape(*inputs.shape[:2], -1)
    for time, backwards in ((1, True), (1, False), (0, True)):
        ordered = np.flip(frames, time) if backwards else frames
        edge = ordered.take(0, time)
        fillers, counts = np.unique(edge, axis=0, return_counts=True)
        filler = (ordered == fillers[counts.argmax()]).all(-1)
        run = np.logical_and.accumulate(filler, time)
        lengths = run.sum(time)
        if lengths.max() >= 2 and lengths.std() > 0 and run.sum() >= 0.9 * filler.sum():
            yield np.flip(run, time) if backwards else run
