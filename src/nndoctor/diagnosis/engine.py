"""Running every rule on every process, and saying what became of each."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from nndoctor.evidence.records import Gap, Probed
from nndoctor.evidence.run import Run
from nndoctor.findings import Finding, known
from nndoctor.recording.recorder import STRICT
from nndoctor.rules.rule import NotCheckedError, Rule
from nndoctor.rules.settling import settle

State = Literal["fired", "passed", "not checked", "silenced", "crashed"]

_IGNORE = re.compile(r"#.*\bnndoctor:\s*ignore(?:\s*\[(?P<rules>[^]]*)\]|\s*$|\s+#)", re.IGNORECASE)


@dataclass(frozen=True)
class Verdict:
    rule: Rule
    state: State
    reason: str = ""
    findings: Sequence[Finding] = ()
    silenced: Sequence[Finding] = ()


def judge(rule: Rule, runs: Sequence[Run], ignored: Collection[str]) -> Verdict:
    findings: list[Finding] = []
    reasons = []
    for run in runs:
        try:
            _require(rule, run)
            settled = (settle(run, each, rule.tries) if rule.tries else each for each in rule.check(run))
            findings.extend(replace(each, rule=rule.id, sites=known(each.sites)) for each in settled)
        except NotCheckedError as reason:
            reasons.append(str(reason))
        except Exception as error:
            if os.environ.get(STRICT):
                raise
            return Verdict(rule, "crashed", f"an error in nndoctor: {type(error).__name__}: {error}")
    silenced = [each for each in findings if rule.id in ignored or _is_ignored_in_source(each)]
    heard = [each for each in findings if each not in silenced]
    if heard or silenced or rule.id in ignored:
        return Verdict(rule, "fired" if heard else "silenced", findings=heard, silenced=silenced)
    if len(reasons) == len(runs):
        return Verdict(rule, "not checked", reasons[0] if reasons else "no training was seen")
    return Verdict(rule, "passed")


def _require(rule: Rule, run: Run) -> None:
    for kind in sorted(rule.needs, key=lambda each: each.__name__):
        if not run.all(kind):
            if kind.absent == Probed.absent and any(gap.of_probe for gap in run.all(Gap)):
                raise NotCheckedError("its probe could not be run")
            gaps = dict.fromkeys(f"{gap.measurement}: {gap.reason}" for gap in run.all(Gap) if not gap.of_probe)
            raise NotCheckedError(f"{kind.absent} ({'; '.join(gaps)})" if gaps else kind.absent)


def _is_ignored_in_source(finding: Finding) -> bool:
    comments = filter(None, (_IGNORE.search(site.text) for site in finding.sites))
    return any(each["rules"] is None or finding.rule in re.split(r"[\s,]+", each["rules"].lower()) for each in comments)
