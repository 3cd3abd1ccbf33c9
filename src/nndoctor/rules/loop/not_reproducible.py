"""Two starts of the program give different first weights or batches.

## Why it matters
No two runs can be compared, so a change that helps cannot be told from luck. It is always a `note`, and is only looked
for by `nndoctor check --repeat`.

## Example
```python
torch.manual_seed(0)
rows = np.random.permutation(len(x))  # NumPy has no seed
```

## When it is harmless
When the spread between runs is what you want to measure.
"""

from collections.abc import Iterator

from nndoctor.evidence.records import Start
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.lines import anywhere
from nndoctor.rules.rule import NotCheckedError, rule
from nndoctor.rules.wording import listed

UNSEEDED = r"(default_rng|RandomState|Random|Generator)\(\s*\)"
SEEDING = {"random": "random.seed(0)", "numpy": "np.random.seed(0)", "torch": "torch.manual_seed(0)"}
DRAWING = {
    "random": r"(?<![.\w])random\.(?!seed)",
    "numpy": r"(np|numpy)\.random\.(?!seed)|split\(",
    "torch": r"\brand|nn\.",
}


@rule(needs={Start}, live=False)
def not_reproducible(run: Run) -> Iterator[Finding]:
    starts = {each.earlier: each for each in run.all(Start)}
    if len(starts) < 2:
        raise NotCheckedError(Start.absent)
    now, earlier = starts[False], starts[True]
    differing = [name for name in ("weights", "batch") if getattr(now, name) != getattr(earlier, name)]
    if not differing:
        return
    unseeded = [name for name, state in now.generators if (name, state) not in earlier.generators]
    own = anywhere(run, UNSEEDED)
    cause = f"The global generator of {listed(unseeded)} was used without a seed" if unseeded and not own else None
    yield Finding(
        "note",
        1,
        (*own[:1], *anywhere(run, *(DRAWING[each] for each in unseeded))[:1], *run.trainings[0].sites[:1]),
        f"Two starts differ in their first {listed(differing)}. {cause or 'A generator was made without a seed'}.",
        f"Call {listed([f'`{SEEDING[each]}`' for each in unseeded])} first." if cause else "Give it a seed.",
        {"differing": differing, "generators": unseeded},
    )
