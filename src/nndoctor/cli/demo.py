"""`nndoctor demo`."""

import contextlib
import sys
import tempfile
from argparse import Namespace
from importlib import resources
from importlib.util import find_spec
from pathlib import Path

from rich.console import Console

from nndoctor.cli.run import watch_program
from nndoctor.diagnosis.report import Report
from nndoctor.errors import NndoctorError
from nndoctor.settings import Settings

PROGRAMS = {"torch": "demo_torch.py", "keras": "demo_keras.py"}


def main(_arguments: Namespace) -> int:
    name = next((program for framework, program in PROGRAMS.items() if find_spec(framework)), None)
    if name is None:
        raise NndoctorError("the demo trains a small network, so it needs PyTorch or Keras: `pip install torch`")
    source = resources.files("nndoctor.cli").joinpath("demo_programs", name).read_text(encoding="utf-8")
    console = Console(stderr=True, highlight=False)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        console.print("This digit classifier runs without an error, and learns badly.\n[bold]$ nndoctor run train.py")
        status, report = _run(source)
        if status or not report or not report.findings:
            return status or 1
        blamed = report.findings[0].sites[0].line
        lines = source.splitlines(keepends=True)
        console.print(f"\nThe same program without line {blamed}.\n[bold]$ nndoctor run train.py")
        return _run("".join(lines[: blamed - 1] + lines[blamed:]))[0]


def _run(source: str) -> tuple[int, Report | None]:
    Path("train.py").write_text(source, encoding="utf-8")
    return watch_program([sys.executable, "train.py"], Settings(alerts=False))
