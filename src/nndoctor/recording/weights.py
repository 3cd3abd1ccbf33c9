"""How large the weight matrices are, and how far they have moved."""

from collections.abc import Mapping

import numpy as np

from nndoctor.evidence.records import Matrix, Weights
from nndoctor.recording.arrays import Array, root_mean_square

MOST_MATRICES = 48


def some_matrices(shapes: Mapping[int, tuple[int, ...]]) -> list[int]:
    """Matrices from all over the model, the last included. A model without any is judged by what it has."""
    found = sorted(each for each, shape in shapes.items() if len(shape) > 1) or sorted(shapes)
    return found[:: -(-len(found) // MOST_MATRICES) or 1][:-1] + found[-1:]


class WeightMeter:
    def __init__(self) -> None:
        self._first: dict[tuple[int, int], Array] = {}
        self._previous: dict[tuple[int, int], Array] = {}

    @np.errstate(all="ignore")
    def measure(
        self, objective: int, step: int, samples: Mapping[int, Array], gradients: Mapping[int, float]
    ) -> Weights:
        """`samples` are the same few elements of each matrix every time."""
        matrices = []
        for parameter, values in samples.items():
            key = objective, parameter
            if key not in self._first or self._first[key].shape != values.shape:
                self._first[key] = self._previous[key] = values
            change, drift = (root_mean_square(values - each[key]) for each in (self._previous, self._first))
            self._previous[key] = values
            size, uniform = root_mean_square(values), values[0] == values[-1] and (values == values[0]).all()
            matrices.append(Matrix(parameter, size, gradients.get(parameter), change, drift, bool(uniform)))
        return Weights(objective, step, tuple(matrices))
