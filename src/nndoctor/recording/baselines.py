"""What the targets seen so far say: the constant answer, a linear model, extreme values and the order of classes."""

import numpy as np

from nndoctor.evidence.records import Extremes, Leak
from nndoctor.recording.arrays import FEW_VALUES, Array

MOST_ROWS = 768
MOST_COLUMNS = 128
# Normal noise never gets this many robust deviations from its median, and a log-normal tail rarely does.
EXTREME_DEVIATIONS = 10.0


class Seen:
    """The latest rows of one loss term's inputs and targets. They stay in memory, and are never written."""

    def __init__(self) -> None:
        self.targets: Array = np.empty((0, 0))
        self.features: Array | None = None
        self.latest = 0
        self._stride = 1

    def add(self, targets: Array, features: Array | None) -> None:
        targets = targets[: MOST_ROWS // 4]
        self.latest = len(targets)
        if features is not None:
            self._stride = -(-features.shape[1] // MOST_COLUMNS)
            features = features[: self.latest, :: self._stride]
            features = features if np.isfinite(features).all() else None
        if targets.shape[1] != self.targets.shape[1]:
            self.targets, self.features = targets, features
            return
        self.targets = np.concatenate([self.targets, targets])[-MOST_ROWS:]
        if features is None or self.features is None or features.shape[1] != self.features.shape[1]:
            self.features = None
        else:
            self.features = np.concatenate([self.features, features])[-MOST_ROWS:]

    def linear_predictions(self, targets: Array) -> Array | None:
        """For the latest batch, from a ridge regression on the earlier rows of `targets`."""
        if self.features is None or len(self.features) - self.latest < 2 * self.features.shape[1] + 32:
            return None
        earlier, goal = self.features[: -self.latest], targets[: -self.latest]
        spread = earlier.std(0)
        scaled = (self.features - earlier.mean(0)) / (spread + 0.1 * spread.mean() + 1e-12)
        known = scaled[: -self.latest]
        weights = np.linalg.solve(known.T @ known + 10 * np.eye(known.shape[1]), known.T @ (goal - goal.mean(0)))
        return np.asarray(scaled[-self.latest :] @ weights + goal.mean(0))

    def extremes(self, predictions: Array, targets: Array) -> Extremes | None:
        median = np.median(self.targets, axis=0)
        deviation = 1.4826 * np.median(np.abs(self.targets - median), axis=0)
        if not (deviation > 0).all():
            return None
        extreme, known_extreme = (
            (np.abs(rows - median) > EXTREME_DEVIATIONS * deviation).any(1) for rows in (targets, self.targets)
        )
        errors = ((predictions - targets) ** 2).mean(1)
        farthest = np.unravel_index(np.abs(targets - median).argmax(), targets.shape)
        return Extremes(
            rows=int(extreme.sum()),
            error=float(errors[extreme].sum()),
            rest_error=float(errors[~extreme].sum()),
            rest_variance=float(self.targets[~known_extreme].var(0).mean()),
            largest=float(targets[farthest]),
            median=float(median[farthest[1]]),
        )

    def leak(self) -> Leak | None:
        if self.features is None or self.features.shape[1] < 3 or len(self.features) < 32:
            return None
        one_hot = self.targets.shape[1] > 1 and (np.count_nonzero(self.targets, axis=1) == 1).all()
        if self.targets.shape[1] > 1 and not one_hot:
            return None
        target = self.targets.argmax(1) if one_hot else self.targets[:, 0]
        # A full batch repeats its rows, and a class with a handful of them can match a column by chance.
        distinct = np.unique(self.features.sum(1), return_index=True)[1]
        target, features = target[distinct], self.features[distinct].astype(np.float64)
        if len(target) < 32 or np.count_nonzero(target != np.median(target)) < 8:
            return None
        products = (target - target.mean()) @ (features - features.mean(0)) / len(target)
        strengths = np.nan_to_num(np.abs(products / target.std() / features.std(0)), posinf=0)
        *_, second, best = strengths.argsort()
        return Leak(int(best) * self._stride, float(strengths[best]), float(strengths[second]))

    def class_order(self) -> float | None:
        """About 1 where the numbers are mere names, and well above where they are ranks or counts."""
        if self.features is None or self.targets.shape[1] != 1 or (self.targets != np.rint(self.targets)).any():
            return None
        # A full batch repeats its rows, which would hide their noise.
        rows = np.unique(np.hstack([self.targets, self.features]), axis=0)
        labels, counts = np.unique(rows[:, 0], return_counts=True)
        if not 3 <= len(labels) <= FEW_VALUES or counts.min() < 4:
            return None
        groups = [rows[rows[:, 0] == label, 1:] for label in labels]
        centres = np.stack([group.mean(0) for group in groups])
        noise = np.array([group.var(0, ddof=1).sum() / len(group) for group in groups])
        noise = noise[:, None] + noise
        distances = ((centres[:, None] - centres) ** 2).sum(-1) - noise
        apart = np.abs(np.arange(len(labels))[:, None] - np.arange(len(labels)))
        near, far = distances[apart == 1].mean(), distances[apart >= max(2, len(labels) // 2)].mean()
        # Classes whose inputs do not differ on average say nothing about an order.
        return float(far / near) if near > 3 * noise[apart == 1].mean() else None
