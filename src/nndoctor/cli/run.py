"""`nndoctor run`."""

import contextlib
import os
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec
from rich.console import Console

from nndoctor.diagnosis.alerts import Alerts
from nndoctor.diagnosis.report import Report, diagnose, find_rule
from nndoctor.errors import NndoctorError
from nndoctor.evidence.ledger import Ledger
from nndoctor.launch.launcher import launch
from nndoctor.launch.program import to_command
from nndoctor.launch.signals import exit_like
from nndoctor.recording.recorder import STRICT
from nndoctor.reports.as_json import render_json
from nndoctor.reports.terminal import say, show_alert, show_report
from nndoctor.settings import Settings, load_settings


def main(arguments: Namespace) -> int:
    command, settings = command_of(arguments), settings_with(arguments)
    status, report = watch_program(command, settings, arguments.json)
    level = arguments.fail_on or settings.fail_on
    if not status and level and report and any(each.at_least(level) for each in report.findings):
        status = 1
    exit_like(status)


def command_of(arguments: Namespace) -> list[str]:
    words = arguments.program if arguments.module is None else ["-m", *arguments.module, *arguments.program]
    command = to_command(words)
    if arguments.json:
        _refuse_to_overwrite(arguments.json)
    return command


def settings_with(arguments: Namespace) -> Settings:
    settings = load_settings(Path.cwd())
    ignored = tuple(find_rule(name).id for name in (*settings.ignore, *arguments.ignore))
    return msgspec.structs.replace(settings, ignore=ignored, notes=settings.notes or arguments.notes)


def _refuse_to_overwrite(path: Path) -> None:
    """In `nndoctor run --json train.py eval.py`, the file's name was forgotten."""
    if path.suffix in (".py", ".ipynb") or path.is_dir():
        raise NndoctorError(f"--json needs a file to write the report to, and will not replace {path}")


def watch_program(
    command: Sequence[str], settings: Settings, json_file: Path | None = None
) -> tuple[int, Report | None]:
    """Run the program and report on it. Once it has started, nothing here changes its exit status."""
    console = Console(stderr=True)
    try:
        ledger = Ledger(Path(settings.folder), command)
    except OSError as error:
        say(console, f"no folder can be written ({error.strerror}), so the program runs unwatched")
        return launch(command, None, settings.budget, lambda: None)[0], None
    if ledger.warning:
        say(console, ledger.warning)
    alerts = Alerts(ledger.reader, settings.ignore, partial(show_alert, console))
    status, seconds = launch(
        command, ledger.folder, settings.budget, alerts.poll if settings.alerts else ledger.reader.refresh
    )
    ledger.close(status, seconds)
    report = None
    try:
        report = diagnose(ledger.reader, settings.ignore)
        if json_file:
            write_json(console, report, json_file)
        show_report(console, report, details=settings.notes)
    except (Exception, SystemExit) as error:
        # Rich exits when standard error is a closed pipe.
        if os.environ.get(STRICT):
            raise
        with contextlib.suppress(Exception, SystemExit):
            say(console, f"could not make the report: {error}")
    return status, report


def write_json(console: Console, report: Report, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(render_json(report), encoding="utf-8")
    except OSError as error:
        say(
            console,
            f"cannot write {path} ({error.strerror}). Get it with `nndoctor report --format json {report.folder}`",
        )
