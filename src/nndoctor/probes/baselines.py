"""What a linear model and a small network make of the same rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nndoctor.evidence.records import Change, Trial
from nndoctor.probes.bench import Bench
from nndoctor.recording.arrays import Array
from nndoctor.recording.replica import UnfitError

MOST_ROWS = 2000
MOST_COLUMNS = 1024
FEWEST_ROWS = 40
MOST_OUTPUTS = 256
STEPS = 600


def _columns(field: Array, *, tokens: bool) -> Array:
    table = field.reshape(len(field), -1)
    if not tokens:
        return table[:, :: -(-table.shape[1] // MOST_COLUMNS)].astype(np.float32)
    # Tokens are counted, by position too where there is room.
    kinds = int(table.max()) + 1
    slots = table + kinds * np.arange(table.shape[1]) if kinds * table.shape[1] <= MOST_COLUMNS // 2 else table
    counts = np.zeros((len(table), min(MOST_COLUMNS, max(1, int(slots.max()) + 1))), np.float32)
    np.add.at(counts, (np.arange(len(table))[:, None], slots % counts.shape[1]), 1)
    return counts


def fit_baselines(bench: Bench) -> Iterator[Trial]:
    from sklearn.linear_model import Ridge
    from sklearn.neural_network import MLPRegressor

    task, pool = bench.task, bench.pool.only(slice(MOST_ROWS))
    inputs = [at for at in bench.replica.inputs if pool.fields[at].dtype.kind in "biuf"]
    truths = task.truths(pool.fields[bench.target])
    classes = np.unique(truths) if task.kind == "classes" else None
    outputs = truths.shape[1] * (1 if classes is None else len(classes))
    if not inputs or len(pool) < FEWEST_ROWS or outputs > MOST_OUTPUTS:
        raise UnfitError(f"they need {FEWEST_ROWS} rows of numbers, and at most {MOST_OUTPUTS} outputs")
    features = np.hstack([_columns(pool.fields[at], tokens=not bench.holds_numbers(at)) for at in inputs])
    # Least squares on indicators serves for classes too, so one pair of models fits every task.
    goals = (truths if classes is None else truths[..., None] == classes).reshape(len(pool), -1).astype(np.float32)
    if not (np.isfinite(features).all() and np.isfinite(goals).all()):
        raise UnfitError("the data is not finite")
    spread = features.std(0)
    features = (features - features.mean(0)) / (spread + 0.1 * np.median(spread) + 1e-12)
    centre, scale = goals.mean(0), goals.std() + 1e-12
    cut = round(0.75 * len(pool))

    def skill(model: Any, rows: slice) -> float:
        scores = model.predict(features[rows]).reshape(goals[rows].shape) * scale + centre
        if classes is not None:
            scores = classes[scores.reshape(*truths[rows].shape, -1).argmax(-1)]
        return task.skill(scores.clip(0, 1) if task.kind == "binary" else scores, truths[rows])

    epochs = max(10, STEPS * min(64, cut) // cut)
    network = MLPRegressor(
        hidden_layer_sizes=(64, 64), batch_size=min(64, cut), learning_rate_init=3e-3, max_iter=epochs, random_state=0
    )
    models: dict[Change, Any] = {"a linear model": Ridge(), "a small network": network}
    for change, model in models.items():
        model.fit(features[:cut], (goals[:cut] - centre) / scale)
        yield Trial(
            bench.objective, change, 0, skill(model, slice(cut)), skill(model, slice(cut, None)), bench.final_skill
        )
