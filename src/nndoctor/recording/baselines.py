"""What the targets seen so far say: the constant answer, a linear model, extreme values and the order of classes."""

import numpy as np

from nndoctor.evidence.records import Extremes, Leak
from nndoctor.recording.arrays import FEW_VALUES, Array, fingerprints

MOST_ROWS = 768
MOST_COLUMNS = 128
# Normal noise never gets this many robust deviations from its median, and a log-normal tail rarely does.
EXTREME_DEVIATIONS = 10.0
NEIGHBOURS = 5
ASKED_ROWS = 128


def _standardised(features: Array, by: Array) -> Array:
    spread = by.std(0)
    return np.asarray((features - by.mean(0)) / (spread + 0.1 * spread.mean() + 1e-12))


def extreme_rows(targets: Array, among: Array) -> Array:
    median = np.median(among, axis=0)
    deviation = 1.4826 * np.median(np.abs(among - median), axis=0)
    return np.asarray((np.abs(targets - median) > EXTREME_DEVIATIONS * deviation).any(1))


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
        scaled = _standardised(self.features, earlier)
        known = scaled[: -self.latest]
        weights = np.linalg.solve(known.T @ known + 10 * np.eye(known.shape[1]), known.T @ (goal - goal.mean(0)))
        return np.asarray(scaled[-self.latest :] @ weights + goal.mean(0))

    def neighbours_skill(self, *, classes: bool) -> float | None:
        """Each of some rows is left out in turn, and predicted from those nearest to it."""
        if self.features is None:
            return None
        distinct = self._distinct_rows(self.features)
        features, targets = self.features[distinct], self.targets[distinct]
        if len(distinct) < ASKED_ROWS // 2 or not targets.var(0).sum() > 0:
            return None
        scaled, asked = _standardised(features, features), np.arange(0, len(distinct), 1 + len(distinct) // ASKED_ROWS)
        distances = (scaled**2).sum(1) - 2 * scaled[asked] @ scaled.T
        distances[np.arange(len(asked)), asked] = np.inf
        nearest = np.argpartition(distances, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
        if not classes:
            return float(1 - ((targets[nearest].mean(1) - targets[asked]) ** 2).mean() / targets.var(0).mean())
        labels = targets.argmax(1) if targets.shape[1] > 1 else np.rint(targets[:, 0]).astype(int)
        votes = labels[nearest]
        chosen = votes[np.arange(len(asked)), (votes[:, :, None] == votes[:, None]).sum(2).argmax(1)]
        majority = np.unique(labels[asked], return_counts=True)[1].max() / len(asked)
        return float(((chosen == labels[asked]).mean() - majority) / (1 - majority)) if majority < 1 else None

    @staticmethod
    def _distinct_rows(features: Array) -> Array:
        """A full batch repeats its rows on every step."""
        return np.unique(fingerprints(features), return_index=True)[1]

    def extremes(self, predictions: Array, targets: Array) -> Extremes | None:
        median = np.median(self.targets, axis=0)
        if not (np.median(np.abs(self.targets - median), axis=0) > 0).all():
            return None
        extreme, known_extreme = (extreme_rows(rows, self.targets) for rows in (targets, self.targets))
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
        distinct = self._distinct_rows(self.features)
        target, features = target[distinct], self.features[distinct].astype(np.float64)
        # A class with a handful of rows can match a column by chance.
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
