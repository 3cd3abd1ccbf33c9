"""The command line. Each command is loaded only when it is used, so that `--help` is quick."""

import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from nndoctor.cli.arguments import parse
from nndoctor.errors import NndoctorError

USAGE_ERROR = 2


def main(argv: Sequence[str] | None = None) -> NoReturn:
    arguments = parse(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # As on standard error: a report is worth more than the characters that a plain locale lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = importlib.import_module(f"nndoctor.cli.{arguments.command}").main(arguments)
    except NndoctorError as error:
        print(f"nndoctor: {error}", file=sys.stderr)
        status = USAGE_ERROR
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    sys.exit(status)
