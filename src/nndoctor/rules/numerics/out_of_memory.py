"""The run died for want of memory.

## Why it matters
The error names the last allocation, which is rarely the largest. The finding says what the memory went on.

## Example
A batch of the whole data set through a wide convolutional network.

## When it is harmless
When the program catches the error, as a search for the batch size does. Only an error that ends it is reported.
"""

import math
from collections.abc import Iterator

from nndoctor.evidence.records import End, Memory, OutOfMemory
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.lines import upstream
from nndoctor.rules.rule import rule
from nndoctor.rules.wording import in_bytes, listed

# The allocator wastes some, and libraries want room to work in.
USABLE = 0.7
NEARLY_FULL = 0.15


@rule(needs=())
def out_of_memory(run: Run) -> Iterator[Finding]:
    killed = run.finished and not run.all(End)
    for last in run.all(Memory)[-1:] if killed else ():
        if last.available < NEARLY_FULL * last.used:
            yield Finding(
                "suspect",
                last.step,
                run.trainings[-1].objective.sites,
                f"The process was killed. At step {last.step} it used {in_bytes(last.used)}, with "
                f"{in_bytes(max(0, last.available))} left.",
                "Halve the batch size, and load less of the data at a time.",
                {"used": last.used, "available": last.available},
            )
    for failure in run.all(OutOfMemory):
        parts = {
            "activations": failure.activations or 0,
            "weights": failure.weights,
            "gradients and optimizer state": failure.optimizer,
            "loaded data": failure.data,
            "copies of the model": failure.duplicates,
        }
        fixed = sum(parts.values()) - parts["activations"]
        largest = sorted(filter(parts.__getitem__, parts), key=parts.__getitem__, reverse=True)
        fits = None
        if failure.rows and failure.activations:
            rows = (USABLE * failure.capacity - fixed) * failure.rows / failure.activations
            fits = 1 << int(math.log2(rows)) if 1 <= rows < failure.rows else None
        remedy = "Reduce the largest of these, or look for a tensor that is larger than intended on this line."
        sites = failure.sites[:3]
        if fits:
            remedy = f"A batch of {fits:,} rows should fit, in place of {failure.rows:,}."
            sites = upstream(run, sites, r"(?i)batch_?size\s*=")
        unknown = "" if failure.activations else " The size of the activations could not be worked out."
        yield Finding(
            "fault",
            max(1, failure.step),
            sites,
            f"The run needed more than its {in_bytes(failure.capacity)}: "
            f"{listed([f'{in_bytes(parts[each])} for {each}' for each in largest], len(parts))}.{unknown}",
            remedy,
            parts | {"capacity": failure.capacity, "batch_that_fits": fits},
        )
