"""How two runs differ, for a terminal."""

from collections.abc import Iterator
from pathlib import PurePath

from rich.console import Console
from rich.text import Text

from nndoctor.diagnosis.parting import Parting
from nndoctor.diagnosis.run_diff import RunDiff
from nndoctor.reports.terminal import LONGEST_SOURCE_LINE, text

MOST_SOURCE_LINES = 20
# A few units in the last place of a float32.
ROUNDING = 1e-6


def show_diff(console: Console, diff: RunDiff) -> None:
    for line in (*_runs(diff), Text(), *_verdict(diff), Text(), *_setup(diff), *map(text, diff.caveats)):
        console.print(line, soft_wrap=True)


def _runs(diff: RunDiff) -> Iterator[Text]:
    one, other = diff.folders
    for name, folder, steps in zip("AB", diff.folders, diff.steps, strict=True):
        yield text(f"{name}  {folder.name if one.parent == other.parent else folder}, to step {steps:,}")


def _measured(parting: Parting) -> str:
    figure = parting.figure
    digits = next((n for n in range(4, 17) if f"{figure.value:.{n}g}" != f"{parting.other:.{n}g}"), 17)
    site = f" ({PurePath(figure.site.file).name}:{figure.site.line})" if figure.site else ""
    layer = f"{figure.layer}{site}: " if figure.layer else ""
    return f"{layer}{figure.what} is {figure.value:.{digits}g} in A and {parting.other:.{digits}g} in B."


def _verdict(diff: RunDiff) -> Iterator[Text]:
    parting = diff.parting
    if parting is None:
        verdict = "The runs are the same." if diff.same else "The runs agree as far as both go, but one goes further."
        yield text(verdict, "bold")
        yield text(f"  Compared: the losses to step {min(diff.steps):,}, and {len(diff.shared_samples)} sampled steps.")
    else:
        when = f"between steps {parting.since:,} and" if parting.since else "at step"
        yield text(f"The runs part {when} {parting.step:,}.", "bold")
        yield text(f"  {_measured(parting)}")
        if abs(parting.figure.value - parting.other) < ROUNDING * abs(parting.other):
            yield text("  That is as small as rounding, as from another order of summation or another device.")
        if diff.layer is None:
            yield text("  No layer differs on a step that both runs sampled.")
        elif diff.layer is not parting:
            yield text(f"  First layer seen to differ, at step {diff.layer.step:,}: {_measured(diff.layer)}")
        if earlier := [step for step in diff.shared_samples if step < parting.step]:
            yield text(f"  The layers were last seen to agree at step {earlier[-1]:,}.")
    yield from (text(f"  {each.what}: {each.first} in A, {each.second} in B") for each in diff.extent)


def _setup(diff: RunDiff) -> Iterator[Text]:
    if not diff.changes and not diff.edits:
        yield text("No difference was recorded in their set-up.")
        return
    yield text("Their set-up differs:", "bold")
    for change in diff.changes:
        yield from (text(f"  {change.what}"), text(f"    A  {change.first}"), text(f"    B  {change.second}"))
    lines = [
        text(f"    {name}  {site.file}:{site.line} │ {site.text[:LONGEST_SOURCE_LINE]}")
        for edit in diff.edits
        for name, sites in (("A", edit.removed), ("B", edit.added))
        for site in sites
    ]
    yield from [text("  source"), *lines[:MOST_SOURCE_LINES]] if lines else ()
    if len(lines) > MOST_SOURCE_LINES:
        yield text(f"    and {len(lines) - MOST_SOURCE_LINES:,} more", "dim")
