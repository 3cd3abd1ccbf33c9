"""Everything that can be said about how two stored runs differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from nndoctor.diagnosis.parting import LOSS, Parting, figures, loss_parting, sampled_partings
from nndoctor.diagnosis.setups import Change, Edit, launch_changes, shape_changes, source_edits, training_changes
from nndoctor.errors import NndoctorError
from nndoctor.evidence.reader import RunReader
from nndoctor.evidence.records import Exit, Gap
from nndoctor.evidence.run import Run


@dataclass(frozen=True)
class RunDiff:
    folders: tuple[Path, Path]
    steps: tuple[int, int]
    parting: Parting | None
    layer: Parting | None
    """The first figure of a layer that differs. It may be later than `parting`, because few steps are sampled."""
    shared_samples: Sequence[int]
    """The steps on which both runs measured their layers."""
    extent: Sequence[Change]
    """One run trained for longer, or more."""
    changes: Sequence[Change]
    edits: Sequence[Edit]
    caveats: Sequence[str]

    @property
    def same(self) -> bool:
        """They trained alike. A change of set-up that had no effect, such as another output folder, does not count."""
        return self.parting is None and not self.extent


def _read(reader: RunReader) -> tuple[Run, list[Run]]:
    """All its records, and the processes that trained."""
    reader.refresh()
    everything = Run((record for records in reader.records.values() for record in records), finished=False)
    processes = [Run(records, finished=False) for records in reader.records.values()]
    trained = [each for each in processes if any(len(training.curve) for training in each.trainings)]
    if not trained:
        raise NndoctorError(f"no training was seen in {reader.folder}, so there is nothing to compare")
    return everything, trained


def _partings(one: Run, other: Run) -> list[Parting]:
    found: list[Parting] = []
    for first, second in zip(one.trainings, other.trainings, strict=False):
        found += sampled_partings(figures(one, first), figures(other, second))
        found += filter(None, [loss_parting(first.curve, second.curve)])
    return sorted(found, key=lambda each: (each.step, each.stage))


def _paired(ones: list[Run], others: list[Run]) -> Iterator[tuple[Run, Run, list[Parting]]]:
    """A file does not say which rank wrote it, so each process goes with the one that it stays with for longest."""
    free = list(others)
    for one in ones[: len(others)]:
        tried = [(each, _partings(one, each)) for each in free]
        other, found = max(tried, key=lambda each: (not each[1], [(x.step, x.stage) for x in each[1][:1]]))
        free.remove(other)
        yield one, other, found


def _sampled_steps(one: Run, other: Run) -> Iterator[int]:
    for first, second in zip(one.trainings, other.trainings, strict=False):
        shared = figures(one, first).keys() & figures(other, second).keys()
        yield from (step for step, stage, _ in shared if stage < LOSS)


def diff_runs(first: RunReader, second: RunReader) -> RunDiff:
    (all_one, ones), (all_other, others) = _read(first), _read(second)
    pairs = list(_paired(ones, others))
    partings = sorted((each for *_, found in pairs for each in found), key=lambda each: (each.step, each.stage))
    changes = list(launch_changes(all_one, all_other))
    for one, other, _ in pairs:
        changes += shape_changes(one, other)
        for trainings in zip(one.trainings, other.trainings, strict=False):
            changes += training_changes((one, other), *trainings)
    counts = {
        "steps": (all_one.steps, all_other.steps),
        "processes that trained": (len(ones), len(others)),
        "objectives": (len(all_one.trainings), len(all_other.trainings)),
    }
    caveats = []
    for name, run in (("A", all_one), ("B", all_other)):
        caveats += [] if run.all(Exit) else [f"{name} has not ended, and is compared as it stands."]
        caveats += [f"Not measured in {name}: {gap.measurement} ({gap.reason})." for gap in dict.fromkeys(run.all(Gap))]
    return RunDiff(
        folders=(first.folder, second.folder),
        steps=counts["steps"],
        parting=next(iter(partings), None),
        layer=next((each for each in partings if each.figure.layer), None),
        shared_samples=sorted({step for one, other, _ in pairs for step in _sampled_steps(one, other)}),
        extent=[Change(what, f"{x:,}", f"{y:,}") for what, (x, y) in counts.items() if x != y],
        changes=list(dict.fromkeys(changes)),
        edits=list(source_edits(all_one, all_other)),
        caveats=caveats,
    )
