"""A loader's workers, or its epochs, repeat the same random draws or the same samples.

## Why it matters
Each worker gets a copy of the data set. PyTorch seeds the global generators of each anew, but not a generator that the
data set holds, so its "random" augmentation is the same in every worker and epoch. An iterable data set that does not
split itself is read whole by every worker.

## Example
```python
self.rng = np.random.default_rng(0)  # in __init__, with num_workers=2
```

## When it is harmless
For evaluation data, which is meant to be the same each time. Only loaders that feed training are looked at.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Loader, Site
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.lines import anywhere
from nndoctor.rules.rule import rule


@rule(needs={Loader}, explains={"overfitting", "same-batch-repeated"})
def workers_share_randomness(run: Run) -> Iterator[Finding]:
    batches = [each.batches for each in run.trainings if each.batches and each.batches.count >= 8]
    for loader in {each.site: each for each in run.all(Loader) if each.workers}.values():
        sites: tuple[Site, ...] = (loader.site,)
        echoed = [each for each in batches if 0.4 <= each.repeats / each.count < 0.95]
        if loader.streams and loader.workers > 1 and echoed:
            summary = (
                f"Each of the {loader.workers} workers yields the same samples: {echoed[0].repeats} of the first "
                f"{echoed[0].count} batches repeat the one before."
            )
            remedy = "Give each worker its own part of the stream, or its own seed, by `get_worker_info()`."
        elif loader.copied_generator and loader.workers * loader.passes > 1:
            sites = (*anywhere(run, rf"\b{loader.copied_generator}\s*=[^=]")[:1], loader.site)
            summary = (
                f"Each worker starts each epoch with a copy of the generator `{loader.copied_generator}` in the same "
                "state, so they all make the same draws."
            )
            remedy = "Draw from torch's global generator, or seed this one from `get_worker_info().seed`."
        elif loader.fixed_seed and loader.passes > 1:
            sites = (loader.fixed_seed, loader.site)
            summary = "The workers are given the same seeds in every epoch, so each epoch makes the same draws."
            remedy = "Seed them from `torch.initial_seed()`, or leave the seeding to PyTorch."
        else:
            continue
        yield Finding("fault", loader.step, sites, summary, remedy, {"workers": loader.workers})
