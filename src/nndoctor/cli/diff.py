"""`nndoctor diff`."""

from argparse import Namespace
from pathlib import Path

from rich.console import Console

from nndoctor.diagnosis.run_diff import diff_runs
from nndoctor.evidence.reader import RunReader, find_run
from nndoctor.reports.run_diff import show_diff
from nndoctor.settings import load_settings


def main(arguments: Namespace) -> int:
    parent = Path(load_settings(Path.cwd()).folder)
    diff = diff_runs(*(RunReader(find_run(each, parent)) for each in arguments.runs))
    show_diff(Console(), diff)
    return 0 if diff.same else 1
