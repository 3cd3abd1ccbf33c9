"""Whether dense targets, such as masks, lie on their images."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nndoctor.evidence.records import Alignment
from nndoctor.probes.bench import Bench
from nndoctor.recording.arrays import Array

MOST_ROWS = 128
SMALLEST_SIDE = 8
LARGEST_SIDE = 64
MOST_CHANNELS = 3
# Correlations between an image and its target.
MATCH = 0.45
MARGIN = 0.25


def _views(images: Array, sides: tuple[int, ...]) -> Array | None:
    """Each image's last channels and its edges, smoothed against noise. Channels may come first, last or not at all."""
    images = images.astype(np.float32)
    if images.shape[-2:] != sides and images.shape[1:3] == sides:
        images = np.moveaxis(images, -1, 1)
    if images.ndim not in (3, 4) or images.shape[-2:] != sides:
        return None
    stride = 1 + min(sides) // LARGEST_SIDE
    planes = images.reshape(len(images), -1, *sides)[:, -MOST_CHANNELS:, ::stride, ::stride]
    planes = sliding_window_view(planes, (3, 3), axis=(2, 3)).mean((4, 5))
    views = np.concatenate([planes, np.hypot(*np.gradient(planes, axis=(2, 3))).sum(1, keepdims=True)], axis=1)
    views -= views.mean((2, 3), keepdims=True)
    return np.asarray(views / (np.linalg.norm(views, axis=(2, 3), keepdims=True) + 1e-12))


def _match(seen: Array, wanted: Array) -> Array:
    """For each sample, by the pair of views that agree best."""
    return np.asarray(np.abs(np.einsum("nahw,nbhw->nab", seen, wanted)).max((1, 2)))


def measure_alignment(bench: Bench) -> Iterator[Alignment]:
    pool, replica = bench.pool.only(slice(MOST_ROWS)), bench.replica
    if replica.target is None or not replica.inputs:
        return
    images, targets = pool.fields[min(replica.inputs)], pool.fields[replica.target]
    for sides in (images.shape[-2:], images.shape[1:3]) if images.ndim in (3, 4) else ():
        if min(sides) < SMALLEST_SIDE or (wanted := _views(targets, sides)) is None:
            continue
        if (seen := _views(images, sides)) is None:
            continue
        plain, mirrored = _match(seen, wanted), [np.flip(wanted, axes) for axes in (2, 3, (2, 3))]
        mirrored += [each.swapaxes(2, 3) for each in (wanted, *mirrored)] if sides[0] == sides[1] else []
        flips = np.max([_match(seen, each) for each in mirrored], axis=0)
        spectra = np.fft.rfft2(seen)[:, :, None] * np.fft.rfft2(wanted).conj()[:, None]
        shifts = np.abs(np.fft.irfft2(spectra, seen.shape[2:])).max((1, 2, 3, 4))
        flipped = (flips > np.maximum(MATCH, plain + MARGIN)) & (flips > shifts - 0.1)
        shifted = (shifts > np.maximum(MATCH, plain + MARGIN)) & ~flipped
        matching = (plain > MATCH) & ~flipped & ~shifted
        yield Alignment(bench.objective, len(pool), *(float(each.mean()) for each in (flipped, shifted, matching)))
        return
    yield Alignment(bench.objective, 0, 0.0, 0.0, 0.0)
