"""Evaluation inputs have another scale or channel order than training inputs.

## Why it matters
The model is asked about data of a kind that it has never seen. Training looks fine, and the score is poor.

## Example
```python
x_train = scaler.fit_transform(x_train)
model.evaluate(x_test, y_test)  # never went through the scaler
```

## When it is harmless
With augmentation in training only, and for a deliberate test on shifted data. Unless the scale is several times off, it
takes a score far below the training data's.
"""

import math
from collections.abc import Iterator

from nndoctor.evidence.records import Batches, Evaluation, Feed, Inputs, Site
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.harm import detailed, learners, scores_worse
from nndoctor.rules.lines import SCALING, SETS_HELD_OUT
from nndoctor.rules.rule import rule
from nndoctor.rules.wording import number, span

# Two samples of one distribution, of 50 rows or more, stay within 1.3 and 0.3.
STRETCH = 1.8
SHIFT = 0.7
UNMISTAKABLE = 8.0
ROWS = 20
# No augmentation changes the spread of the whole and of the median feature by this much.
THROUGHOUT = 2.5
MANY_ROWS = 200


def _times(ratio: float) -> float:
    return max(ratio, 1 / ratio) if ratio > 0 else 1.0


def _has_swapped_channels(feed: Feed) -> bool:
    if not (feed.channels and feed.trained_channels):
        return False
    apart = math.dist(feed.channels, feed.trained_channels)
    return apart > 0.15 * feed.trained_stats.std and math.dist(feed.channels[::-1], feed.trained_channels) < apart / 3


def _prepared_apart(run: Run, evaluation: Evaluation) -> list[Site]:
    """A line that scales the held-out data by itself."""
    return [each for each in run.program.feeding(evaluation.sites[:1], SCALING) if SETS_HELD_OUT.match(each.text)][:1]


@rule(needs={Batches, Evaluation}, explains={"overfitting", "metric-disagrees"}, live=False)
def eval_preprocessing_differs(run: Run) -> Iterator[Finding]:
    for training in learners(run):
        tokens = any(each.tokens for each in training.all(Inputs))
        for evaluation in () if tokens else detailed(training):
            feed = evaluation.feed
            if not feed or feed.rows < ROWS or not feed.trained_stats.std > 0 or feed.duplicates > 0.5:
                continue
            stretch = _times(feed.stats.std / feed.trained_stats.std)
            swapped = _has_swapped_channels(feed)
            differs = swapped or max(stretch, _times(feed.stretch or 1)) > STRETCH or (feed.shift or 0) > SHIFT
            worse = scores_worse(training, evaluation)
            throughout = min(stretch, _times(feed.stretch or 1)) > THROUGHOUT and feed.rows >= MANY_ROWS
            if not (stretch > UNMISTAKABLE or throughout or (differs and (worse or (worse is None and swapped)))):
                continue
            yield Finding(
                "fault" if stretch > UNMISTAKABLE else "suspect",
                evaluation.step,
                (*_prepared_apart(run, evaluation), *evaluation.sites[:2], *training.fed_at[:1]),
                "The colour channels are in the opposite order in evaluation than in training."
                if swapped
                else f"The inputs run from {span(feed.stats)} in evaluation, with a mean of {number(feed.stats.mean)}. "
                f"In training they run from {span(feed.trained_stats)}, with a mean of "
                f"{number(feed.trained_stats.mean)}.",
                "Put the evaluation data through the same steps as the training data, with the same statistics.",
                {"stretch": stretch, "shift": feed.shift, "channels_swapped": swapped},
                training.objective.id,
            )
