"""What differed in the set-up of two runs."""

import difflib
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import PurePath

from nndoctor.diagnosis.parting import differ
from nndoctor.evidence.records import Attached, Inputs, Launch, Layers, Rate, Site, Source, Stats, Weights
from nndoctor.evidence.run import Run
from nndoctor.evidence.training import Training


@dataclass(frozen=True)
class Change:
    what: str
    first: str
    second: str


@dataclass(frozen=True)
class Edit:
    """Neighbouring lines that only the first run has, and those that the second has in their place."""

    removed: tuple[Site, ...]
    added: tuple[Site, ...]


def _changes(one: dict[str, str], other: dict[str, str]) -> Iterator[Change]:
    for what in one | other:
        if one.get(what) != other.get(what):
            yield Change(what, one.get(what, "none seen"), other.get(what, "none seen"))


def _launch(run: Run) -> dict[str, str]:
    found = {"command": "; ".join(shlex.join(each.command) for each in run.all(Launch))}
    return found | {f"{each.framework} version": each.version for each in run.all(Attached)}


def launch_changes(one: Run, other: Run) -> Iterator[Change]:
    return _changes(_launch(one), _launch(other))


def _data(stats: Stats) -> str:
    broken = f", {stats.non_finite} not finite" if stats.non_finite else ""
    span = f"{stats.minimum:.4g} to {stats.maximum:.4g}"
    return f"shape {stats.shape}, mean {stats.mean:.4g}, std {stats.std:.4g}, {span}{broken}"


def _recipe(training: Training) -> dict[str, str]:
    found = {"model": training.objective.model}
    if optimizer := training.optimizer:
        found |= {"optimizer": optimizer.kind, "momentum": f"{optimizer.momentum:g}"}
        found |= {"weight decay": f"{optimizer.decay:g}"}
        found |= {} if optimizer.rate is None else {"learning rate": f"{optimizer.rate:.7g}"}
    if terms := [each[0] for each in training.terms if each[0].step == training.terms[0][0].step]:
        found["loss"] = " + ".join(" after ".join([x.function, *(y.name for y in x.head[::-1])]) for x in terms)
        found["first targets"] = "; ".join(_data(each.target) for each in terms)
    if inputs := training.all(Inputs):
        found["first inputs"] = "; ".join(_data(each.stats) for each in inputs if each.step == inputs[0].step)
    for layers in training.all(Layers)[:1]:
        found["activations"] = ", ".join(each.activation or "none" for each in layers.layers)
        found["dropout"] = ", ".join(f"{x.rate:g}" for x in layers.modal if x.kind == "dropout") or "none"
    return found


def shape_changes(one: Run, other: Run) -> Iterator[Change]:
    """In order and not by name, because Keras numbers its layers across all the models of a process."""
    for pair in zip_longest(one.parameters.values(), other.parameters.values()):
        if None in pair or pair[0].shape != pair[1].shape:
            yield Change("first shape to differ", *(f"{x.name} {x.shape}" if x else "no more weights" for x in pair))
            return


def training_changes(runs: tuple[Run, Run], one: Training, other: Training) -> Iterator[Change]:
    changes = list(_changes(_recipe(one), _recipe(other)))
    yield from changes
    if all(each.what != "learning rate" for each in changes):
        ones, others = (
            {x.step: x.rate for x in run.all(Rate) if training.optimizer and x.optimizer == training.optimizer.id}
            for run, training in zip(runs, (one, other), strict=True)
        )
        for step in [step for step, rate in ones.items() if differ(rate, others.get(step, rate))][:1]:
            yield Change(f"learning rate at step {step:,}", f"{ones[step]:.7g}", f"{others[step]:.7g}")
    for first, second in zip(one.all(Weights)[:1], other.all(Weights)[:1], strict=False):
        pairs = list(zip(first.matrices, second.matrices, strict=False))
        if (changed := [(x, y) for x, y in pairs if differ(x.size, y.size)]) and first.step == second.step:
            sizes = (
                f"{' '.join(run.names([each.parameter]))} has size {each.size:.7g}"
                for run, each in zip(runs, changed[0], strict=True)
            )
            yield Change(f"first weights, in {len(changed)} of {len(pairs)} matrices", *sizes)


def _files(run: Run) -> dict[str, list[Site]]:
    """By their paths from where the run was started, so that two copies of a project line up."""
    home = next((each.directory for each in run.all(Launch)), "")
    found = {}
    for source in run.all(Source):
        path = PurePath(source.file)
        name = str(path.relative_to(home) if path.is_relative_to(home) else path)
        lines = enumerate(source.text.split("\n"), 1)
        found[name] = [Site(name, number, line.rstrip()) for number, line in lines if line.strip()]
    return found


def source_edits(one: Run, other: Run) -> Iterator[Edit]:
    ones, others = _files(one), _files(other)
    pairs = [(name, name) for name in ones if name in others]
    # `train_old.py` against `train_new.py`.
    pairs += zip((x for x in ones if x not in others), (x for x in others if x not in ones), strict=False)
    for old, new in ((ones[first], others[second]) for first, second in pairs):
        matcher = difflib.SequenceMatcher(None, [x.text for x in old], [x.text for x in new])
        for kind, start, stop, new_start, new_stop in matcher.get_opcodes():
            if kind != "equal":
                yield Edit(tuple(old[start:stop]), tuple(new[new_start:new_stop]))
