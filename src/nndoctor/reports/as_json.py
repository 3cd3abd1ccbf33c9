"""The report as strict JSON."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict

from nndoctor.diagnosis.report import Report
from nndoctor.findings import Finding

SCHEMA = 1


def render_json(report: Report) -> str:
    document = {
        "schema": SCHEMA,
        "outcome": report.outcome,
        "running": report.exit is None,
        "exit_status": report.exit and report.exit.status,
        "steps": report.steps,
        "evaluations": report.evaluations,
        "findings": [_finding(each) for each in report.findings],
        "not_checked": [
            {"rule": each.rule.id, "reason": each.reason} for each in report.rules("not checked", "crashed")
        ],
        "rules": {each.rule.id: each.state for each in report.verdicts},
        "probes": [{"type": type(each).__name__, **asdict(each)} for each in report.probes],  # type: ignore[call-overload]
        "gaps": [vars(each) for each in report.gaps],
        "frameworks": [vars(each) for each in report.frameworks],
        "seconds": report.exit and report.exit.seconds,
        "own_seconds": report.own_seconds,
        "run": str(report.folder),
    }
    return json.dumps(_strict(document), indent=2, allow_nan=False) + "\n"


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "level": finding.level,
        "step": finding.step,
        "sites": [vars(site) for site in finding.sites],
        "summary": finding.summary,
        "evidence": finding.evidence,
        "remedy": finding.remedy,
        "symptoms": finding.symptoms,
    }


def _strict(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _strict(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(each) for each in value]
    return str(float(value)) if isinstance(value, float) and not math.isfinite(value) else value
