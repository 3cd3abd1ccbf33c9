"""`nndoctor report`."""

import sys
from argparse import Namespace
from pathlib import Path

from rich.console import Console

from nndoctor.cli.run import settings_with
from nndoctor.diagnosis.report import diagnose
from nndoctor.evidence.reader import RunReader, find_run
from nndoctor.reports.as_json import render_json
from nndoctor.reports.terminal import show_report


def main(arguments: Namespace) -> int:
    settings = settings_with(arguments)
    report = diagnose(RunReader(find_run(arguments.run, Path(settings.folder))), settings.ignore)
    if arguments.format == "json":
        sys.stdout.write(render_json(report))
    else:
        show_report(Console(), report, details=settings.notes)
    return 0
