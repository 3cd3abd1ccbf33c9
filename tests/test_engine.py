"""The engine, folding and reports, on recorded evidence."""

import io
import json
from dataclasses import replace

import pytest
from rich.console import Console

from nndoctor.diagnosis.alerts import Alerts
from nndoctor.diagnosis.engine import judge
from nndoctor.diagnosis.folding import fold
from nndoctor.diagnosis.report import diagnose
from nndoctor.evidence.ledger import Ledger
from nndoctor.evidence.records import Gap, Losses, NonFiniteData, Objective, Site
from nndoctor.evidence.run import Run
from nndoctor.evidence.writer import RunWriter
from nndoctor.findings import Finding
from nndoctor.reports.as_json import render_json
from nndoctor.reports.terminal import show_report
from nndoctor.rules.rule import all_rules

NAN = float("nan")


def nan_in_data(text="model(x)", field="x"):
    site = Site("train.py", 7, text)
    values = (1.0, NAN, NAN, NAN)
    return [
        Objective(1, 1, "Net", (Site("train.py", 9, "loss.backward()"),)),
        Losses(1, (1, 2, 3, 4), values, values),
        NonFiniteData(1, 2, field, NAN, 3, 5, (site,), in_batch=False),
    ]


def record(folder, records):
    ledger = Ledger(folder, ["train.py"])
    writer = RunWriter(ledger.folder, "process")
    for each in records:
        writer.write(each)
    writer.close()
    return ledger


def report_of(folder, records, ignored=()):
    ledger = record(folder, records)
    ledger.close(0, 1.0)
    return diagnose(ledger.reader, ignored)


def states(report):
    return {verdict.rule.id: verdict.state for verdict in report.verdicts}


def test_a_cause_takes_in_its_symptom_and_missing_evidence_is_no_pass(tmp_path):
    report = report_of(tmp_path, [*nan_in_data(), Gap("loop audit", "it broke")])

    assert [(each.rule, each.symptoms) for each in report.findings] == [("non-finite-data", ("loss-not-finite",))]
    document = json.loads(render_json(report))
    assert document["findings"][0]["evidence"]["value"] == "nan"
    assert document["rules"]["non-finite-operation"] == "passed"
    reasons = {each["rule"]: each["reason"] for each in document["not_checked"]}
    assert reasons["gradients-not-cleared"] == "no hand-written training loop was seen (loop audit: it broke)"


@pytest.mark.parametrize(
    ("comment", "silenced"),
    [
        ("# nndoctor: ignore[non-finite-data]", True),
        ("# noqa  # NNDoctor:ignore [graph-cut,  non-finite-data] on purpose", True),
        ("# nndoctor: ignore", True),
        ("# nndoctor: ignore[graph-cut]", False),
        ("# nndoctor: ignore[non-finite-data", False),
        ("# nndoctor: ignored this", False),
    ],
)
def test_a_comment_silences_a_finding_with_its_symptoms(tmp_path, comment, silenced):
    report = report_of(tmp_path, nan_in_data(f"model(x)  {comment}"))

    assert states(report)["non-finite-data"] == ("silenced" if silenced else "fired")
    assert len(report.findings) == (not silenced)


def test_a_rule_that_crashes_is_reported_and_in_tests_raises(monkeypatch):
    broken = replace(all_rules()["loss-not-finite"], check=lambda run: [1 / 0])
    runs = [Run(nan_in_data(), finished=True)]

    monkeypatch.delenv("NNDOCTOR_STRICT", raising=False)
    verdict = judge(broken, runs, ())
    assert (verdict.state, "ZeroDivisionError" in verdict.reason) == ("crashed", True)
    monkeypatch.setenv("NNDOCTOR_STRICT", "1")
    with pytest.raises(ZeroDivisionError):
        judge(broken, runs, ())


def finding(rule, level="fault", step=1, objective=1, independent=False):
    return Finding(level, step, (), "", "", objective=objective, independent=independent, rule=rule)


@pytest.mark.parametrize(
    ("findings", "expected"),
    [
        (
            [finding("loss-not-finite"), finding("inputs-not-scaled", "suspect")],
            [("inputs-not-scaled", "fault", ("loss-not-finite",))],
        ),
        (
            [finding("inputs-not-scaled", "note"), finding("loss-flat", "suspect")],
            [("loss-flat", "suspect", ()), ("inputs-not-scaled", "note", ())],
        ),
        (
            [finding("gradients-not-cleared", step=2), finding("loss-broadcasts"), finding("loss-flat", "suspect")],
            [("loss-broadcasts", "fault", ("loss-flat",)), ("gradients-not-cleared", "fault", ("loss-flat",))],
        ),
        (
            [finding("graph-cut"), finding("loss-term-detached", objective=2)],
            [("graph-cut", "fault", ()), ("loss-term-detached", "fault", ())],
        ),
        (
            [
                finding("loss-flat", "suspect"),
                finding("dead-units", "suspect", 3),
                finding("learning-rate-too-high", "suspect", 2),
            ],
            [("learning-rate-too-high", "suspect", ("dead-units", "loss-flat"))],
        ),
        (
            [finding("labels-out-of-range"), finding("learning-rate-too-low", "suspect", independent=True)],
            [("labels-out-of-range", "fault", ()), ("learning-rate-too-low", "suspect", ())],
        ),
    ],
    ids=[
        "a folded fault raises its cause",
        "a note hides nothing",
        "independent faults",
        "other models",
        "a chain of causes",
        "a fault whatever else is wrong",
    ],
)
def test_folding(findings, expected):
    assert [(each.rule, each.level, each.symptoms) for each in fold(findings)] == expected


def test_rules_explain_only_rules_that_exist_and_any_set_of_findings_keeps_a_root():
    rules = all_rules()
    assert {name for rule in rules.values() for name in rule.explains} <= rules.keys()
    remaining = [finding(name) for name in rules]
    while remaining:
        roots = {each.rule for each in fold(remaining)}
        assert roots
        remaining = [each for each in remaining if each.rule not in roots]


def test_an_alert_is_raised_once(tmp_path, monkeypatch):
    monkeypatch.setattr("nndoctor.diagnosis.alerts.REST", 0)
    ledger, told = record(tmp_path, nan_in_data()), []
    alerts = Alerts(ledger.reader, (), told.append)

    alerts.poll()
    RunWriter(ledger.folder, "process").write(Gap("anything", "new"))
    alerts.poll()

    assert [each.rule for each in told] == ["non-finite-data"]


def test_the_user_s_text_stays_text(tmp_path):
    report = report_of(tmp_path, nan_in_data("x[red] :smile: \x1b[2J\x07", "[bold]\x1b]0;title"))
    screen = io.StringIO()

    show_report(Console(file=screen, width=200), report)

    assert r"x[red] :smile: \x1b[2J\x07" in screen.getvalue()
    assert r"`[bold]\x1b]0;title`" in screen.getvalue()
    assert "\x1b" not in screen.getvalue()
