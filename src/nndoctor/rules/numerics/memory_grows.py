"""The program keeps tensors or graphs from every step, so its memory grows for as long as it runs.

## Why it matters
A short trial works, and the real run dies hours in.

## Example
```python
total += loss  # keeps the graph of every step: use loss.item()
```

## When it is harmless
For caches and replay buffers that level off, and for lists that are emptied each epoch.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from nndoctor.evidence.records import Holder, Memory
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.lines import anywhere
from nndoctor.rules.rule import NotCheckedError, rule
from nndoctor.rules.wording import in_bytes, number

SAMPLES = 4
# Without graphs, a list of small results is an ordinary log.
LARGE = 24 << 20


def _grows(series: Sequence[tuple[Memory, Holder]]) -> bool:
    """It never shrank, and its latest stretch grew about as fast as all of it."""
    (first, start), (before, earlier), (last, end) = series[0], series[-2], series[-1]
    steady = all(one.items <= other.items for (_, one), (_, other) in pairwise(series))
    overall = (end.items - start.items) / (last.step - first.step)
    return steady and overall > 0 and (end.items - earlier.items) / (last.step - before.step) > 0.5 * overall


@rule(needs={Memory}, explains={"out-of-memory"}, live=False)
def memory_grows(run: Run) -> Iterator[Finding]:
    samples = list({each.step: each for each in run.all(Memory)}.values())
    if len(samples) < SAMPLES:
        raise NotCheckedError("the run is too short to show a trend in memory")
    last, acts = samples[-1], any(each.acts for each in run.trainings)
    for holder in last.holders:
        series = [(sample, each) for sample in samples for each in sample.holders if each.name == holder.name]
        first = series[0][0]
        from_the_start = last.oldest_graph is not None and last.oldest_graph < last.step / 4
        lasting = holder.with_graph and (from_the_start or last.used - first.used > LARGE)
        if len(series) < 3 or not (lasting or (holder.size > LARGE and not acts)) or not _grows(series):
            continue
        pace = max(last.used - first.used, holder.size - series[0][1].size, 1) / (last.step - first.step)
        name = re.sub(r"\[.*?\]", "", holder.name).rpartition(".")[2]
        keys = "".join(rf"\[.{re.escape(key)}.\]" for key in re.findall(r"\['(.*?)'\]", holder.name))
        growing = rf"(\.(append|extend)\(|\s*\+=|\s*=.*\b{name}\b)"
        sites = anywhere(run, rf"\b{name}{keys}{growing}", rf"\b{name}(\[.*\])?{growing}", rf"\b{name}\[.*\]\s*=")
        yield Finding(
            "fault" if lasting else "suspect",
            first.step,
            (*sites[:1], *run.trainings[-1].objective.sites[:1]),
            f"`{holder.name}` keeps {'the graph of' if holder.with_graph else 'tensors from'} every step. Memory grows "
            f"by about {in_bytes(pace)} a step, and would run out near step "
            f"{number(last.step + last.available / pace)}.",
            "Keep `loss.item()` or a detached summary in place of the tensor.",
            {"bytes_per_step": pace, "items": holder.items},
        )
        return
