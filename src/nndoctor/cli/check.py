"""`nndoctor check`."""

import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
from rich.console import Console
from rich.prompt import Confirm

from nndoctor.cli.run import command_of, settings_with, write_json
from nndoctor.diagnosis.alerts import Alerts
from nndoctor.diagnosis.report import Report, diagnose
from nndoctor.errors import NndoctorError
from nndoctor.evidence.ledger import Ledger
from nndoctor.evidence.reader import RunReader
from nndoctor.evidence.records import Start
from nndoctor.launch.child import PLAN
from nndoctor.launch.guard import Permissions, guarded, uncovered
from nndoctor.launch.launcher import launch
from nndoctor.launch.plan import Plan
from nndoctor.launch.signals import exit_like
from nndoctor.recording.checking import BUDGET
from nndoctor.reports.terminal import say, show_alert, show_report

CLEAN, FAULT, CRASHED, NO_TRAINING = 0, 1, 3, 4


def main(arguments: Namespace) -> int:
    command, settings, console = command_of(arguments), settings_with(arguments), Console(stderr=True)
    permissions = Permissions(tuple(arguments.allow_write), arguments.allow_network, arguments.unguarded)
    permissions = _agreed(console, permissions)
    plan = Plan(arguments.steps, arguments.seconds, arguments.probe_seconds)
    if arguments.repeat:
        plan = replace(plan, earlier=_first_start(console, command, permissions))
    try:
        ledger = Ledger(Path(settings.folder), command)
    except OSError as error:
        raise NndoctorError(f"no folder can be written to keep the run in ({error.strerror})") from None
    if ledger.warning:
        say(console, ledger.warning)
    alerts = Alerts(ledger.reader, settings.ignore, partial(show_alert, console))
    on_tick = alerts.poll if settings.alerts else ledger.reader.refresh
    status, seconds, refusals = _run(command, permissions, ledger.folder, plan, on_tick)
    ledger.close(status, seconds)
    report = diagnose(ledger.reader, settings.ignore)
    if arguments.json:
        write_json(console, report, arguments.json)
    show_report(console, report, details=settings.notes or arguments.repeat)
    for refusal in refusals:
        say(console, refusal)
    if report.outcome == "crashed" and not refusals:
        say(console, "if the program was denied a write or a connection, see --allow-write and --allow-network")
    if report.interrupted:
        exit_like(status)
    return _status(report)


def _agreed(console: Console, permissions: Permissions) -> Permissions:
    if permissions.unguarded or not (gap := uncovered()):
        return permissions
    if not sys.stdin.isatty():
        raise NndoctorError(f"{gap} Pass --unguarded to run the program all the same")
    say(console, gap)
    if not Confirm.ask("Run the program all the same?", console=console, default=False):
        raise NndoctorError("the program was not run")
    return replace(permissions, unguarded=True)


def _run(
    command: Sequence[str], permissions: Permissions, folder: Path, plan: Plan, on_tick: Callable[[], object]
) -> tuple[int, float, list[str]]:
    with guarded(command, permissions, folder) as guard:
        environment = {PLAN: msgspec.json.encode(plan).decode()}
        return *launch(command, folder, BUDGET, on_tick, guard=guard, environment=environment), guard.refusals()


def _first_start(console: Console, command: Sequence[str], permissions: Permissions) -> Start | None:
    say(console, "starting the program for one step, to compare with its second start")
    with tempfile.TemporaryDirectory() as folder:
        reader = RunReader(Path(folder))
        status, _, _ = _run(command, permissions, reader.folder, Plan(1, 0, probe_seconds=0), lambda: None)
        reader.refresh()
    if status < 0:
        exit_like(status)
    return next((each for records in reader.records.values() for each in records if isinstance(each, Start)), None)


def _status(report: Report) -> int:
    if any(each.level == "fault" for each in report.findings):
        return FAULT
    return CRASHED if report.outcome in ("crashed", "killed") else CLEAN if report.steps else NO_TRAINING
