"""Whether the model itself is what holds a run back."""

from collections.abc import Iterator

from nndoctor.evidence.records import Inputs, Trial
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training
from nndoctor.rules.harm import falls_short, learners
from nndoctor.rules.rule import NotCheckedError
from nndoctor.rules.settling import best_trial, fair_skill, measures_the_task

FITS = 0.8
# In skill. The baseline is scored on rows that it has not seen, and the model on rows that it has.
FAR_AHEAD = 0.2
# The small network of the baselines has two hidden layers of 64 units.
NARROW = 8
SHALLOW = 3


def outclassed(run: Run) -> Iterator[tuple[Training, str]]:
    """The objectives that no rate brings near a small network, each with a sentence that says so."""
    tried = [each for each in learners(run) if best_trial(each, "a small network")]
    if not tried:
        raise NotCheckedError("no small network was fitted to compare with")
    for training in tried:
        baseline = max(each.held_out_skill or 0 for each in training.all(Trial) if each.change == "a small network")
        own = best_trial(training, "nothing", "a lower rate", "a higher rate", "more steps")
        rebuilds = any(each.stats.shape == training.terms[0][0].target.shape for each in training.all(Inputs)[:1])
        if own is None or rebuilds or not measures_the_task(training, own):
            continue
        reached = max(own.program_skill, fair_skill(own), training.final_skill)
        if falls_short(run, training, FITS) and baseline - reached >= FAR_AHEAD and baseline >= 0.5:
            yield (
                training,
                (
                    f"A small network reaches a skill of {baseline:.2f} on the same rows, and this model "
                    f"{reached:.2f} at its "
                    "best rate (0 is a constant answer, 1 a perfect one)."
                ),
            )


def is_small(training: Training) -> bool:
    layers = training.layers[-1].layers if training.layers else ()
    hidden = [each.units for each in layers if each.hidden and each.kind != "convolution"]
    return min(hidden, default=NARROW + 1) <= NARROW or (bool(layers) and max(each.depth for each in layers) < SHALLOW)
