"""Everything that can be said about a run, ready for any format."""

import difflib
import signal
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from nndoctor.diagnosis.engine import State, Verdict, judge
from nndoctor.diagnosis.folding import fold
from nndoctor.errors import NndoctorError
from nndoctor.evidence.reader import RunReader
from nndoctor.evidence.records import Attached, End, Exit, Gap, OutOfMemory, Probed
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding
from nndoctor.rules.rule import Rule, all_rules

Outcome = Literal["finished", "stopped", "crashed", "killed", "no-training"]


@dataclass(frozen=True)
class Report:
    folder: Path
    exit: Exit | None
    """None while the program runs, and if nndoctor itself was killed."""
    failure: End | None
    """Of the process that ended with an exception."""
    steps: int
    evaluations: int
    frameworks: Sequence[Attached]
    own_seconds: float | None
    findings: Sequence[Finding]
    verdicts: Sequence[Verdict]
    gaps: Sequence[Gap]
    cut_short: bool
    probes: Run
    """Their records. Only an examination has any."""
    skill: float
    """Of the best objective on its training data: 0 for a constant answer, 1 for a perfect one."""

    @property
    def alarms(self) -> list[Finding]:
        """The faults and suspects."""
        return [each for each in self.findings if each.level != "note"]

    @property
    def interrupted(self) -> bool:
        by_keyboard = self.failure is not None and self.failure.error == "KeyboardInterrupt"
        return self.exit is None or by_keyboard or self.exit.status in (-signal.SIGINT, 128 + signal.SIGINT)

    @property
    def outcome(self) -> Outcome:
        if self.exit is None or self.interrupted or (self.cut_short and not self.exit.status):
            return "stopped"
        if self.exit.status:
            return "killed" if self.exit.status < 0 else "crashed"
        return "finished" if self.steps else "no-training"

    def rules(self, *states: State) -> list[Verdict]:
        return [each for each in self.verdicts if each.state in states]


def find_rule(name: str) -> Rule:
    rules = all_rules()
    if name not in rules:
        near = difflib.get_close_matches(name, rules, n=1)
        hint = f"Did you mean {near[0]}?" if near else "`nndoctor explain` lists them."
        raise NndoctorError(f"there is no rule {name!r}. {hint}")
    return rules[name]


def diagnose(reader: RunReader, ignored: Collection[str] = ()) -> Report:
    reader.refresh()
    everything = Run((record for records in reader.records.values() for record in records), finished=False)
    ended = next(iter(everything.all(Exit)), None)
    processes = [Run(records, finished=ended is not None) for records in reader.records.values()]
    runs = [each for each in processes if each.steps or each.all(OutOfMemory)]
    verdicts = [judge(rule, runs, ignored) for rule in all_rules().values()]
    ends = everything.all(End)
    return Report(
        folder=reader.folder,
        exit=ended,
        failure=next((each for each in ends if each.error), None),
        steps=max((each.steps for each in runs), default=0),
        evaluations=max((each.evaluations for each in runs), default=0),
        frameworks=list(dict.fromkeys(everything.all(Attached))),
        own_seconds=max((each.own_seconds for each in ends), default=None),
        findings=fold([f for each in verdicts for f in each.findings], [f for each in verdicts for f in each.silenced]),
        verdicts=verdicts,
        gaps=list(dict.fromkeys(everything.all(Gap))),
        cut_short=everything.cut_short,
        probes=Run(
            (each for records in reader.records.values() for each in records if isinstance(each, Probed)), finished=True
        ),
        skill=max((each.final_skill for run in runs for each in run.trainings), default=0.0),
    )
