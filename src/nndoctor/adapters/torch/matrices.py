"""A few elements of each weight matrix, and the size of its gradient."""

import math
from collections.abc import Mapping

from torch import Tensor

from nndoctor.adapters.torch.tensors import can_sample, in_one_transfer, is_readable, spread_sample
from nndoctor.recording.arrays import Array, root_mean_square
from nndoctor.recording.weights import some_matrices

# A gradient is often sparse, so more of it is read.
GRADIENT_ELEMENTS = 1024


def sample_matrices(parameters: Mapping[int, Tensor]) -> tuple[dict[int, Array], dict[int, float]]:
    shapes = {known: tuple(each.shape) for known, each in parameters.items() if can_sample(each)}
    chosen = {known: parameters[known] for known in some_matrices(shapes) if math.prod(shapes[known])}
    gradients = {known: each.grad for known, each in chosen.items() if each.grad is not None and is_readable(each.grad)}
    parts = [*map(spread_sample, chosen.values()), *(spread_sample(g, GRADIENT_ELEMENTS) for g in gradients.values())]
    arrays = in_one_transfer(parts)
    sizes = map(root_mean_square, arrays[len(chosen) :])
    return dict(zip(chosen, arrays, strict=False)), dict(zip(gradients, sizes, strict=True))
