"""The commands and their options."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path


def parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="nndoctor", description="Find out why a neural network is not training, and on which line."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    reporting = argparse.ArgumentParser(add_help=False)
    reporting.add_argument("--notes", action="store_true", help="also show notes, and why a rule was not checked")
    reporting.add_argument("--ignore", action="append", default=[], metavar="RULE", help="silence a rule; repeatable")

    launching = argparse.ArgumentParser(add_help=False)
    launching.add_argument("--json", type=Path, metavar="FILE", help="also write the report as JSON")
    launching.add_argument("-m", dest="module", nargs=argparse.REMAINDER, help="run a module, as `python -m` does")
    launching.add_argument("program", nargs=argparse.REMAINDER, help="the program and its arguments")

    run = commands.add_parser(
        "run",
        parents=[launching, reporting],
        allow_abbrev=False,
        help="watch a program train, and report its faults",
        usage="nndoctor run [options] (train.py | -m MODULE | -- COMMAND) [its arguments]",
        description="Watch a PyTorch or Keras program train. Options go before the program; the rest are its own.",
    )
    run.add_argument(
        "--fail-on", choices=("fault", "suspect", "note"), help="exit with 1 on a finding of this level or worse"
    )

    check = commands.add_parser(
        "check",
        parents=[launching, reporting],
        allow_abbrev=False,
        help="watch the start of training under a guard, then run experiments on the model",
        usage="nndoctor check [options] (train.py | -m MODULE | -- COMMAND) [its arguments]",
        description="Examine a PyTorch or Keras program. It runs in a scratch view of its folder, and is cut short.",
    )
    check.add_argument(
        "--steps", type=_positive(int), default=1000, metavar="N", help="to watch at most (default: 1000)"
    )
    check.add_argument(
        "--seconds", type=_positive(float), default=60, metavar="S", help="of training to watch at most (default: 60)"
    )
    check.add_argument(
        "--probe-seconds",
        type=_positive(float),
        metavar="S",
        help="for the probes (default: as long as was watched, from 8 to 60)",
    )
    check.add_argument("--repeat", action="store_true", help="start twice, to see whether the program is reproducible")
    check.add_argument(
        "--allow-write",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="let the program write there; repeatable",
    )
    check.add_argument("--allow-network", action="store_true", help="let the program open connections")
    check.add_argument("--unguarded", action="store_true", help="run even where the system cannot enforce the guard")

    report = commands.add_parser("report", parents=[reporting], help="show a stored run, even while it is running")
    report.add_argument("run", nargs="?", type=Path, help="a run's folder or name (default: the latest)")
    report.add_argument("--format", choices=("text", "json"), default="text")

    diff = commands.add_parser("diff", help="show where two stored runs first part, and how their set-up differs")
    diff.add_argument("runs", nargs=2, type=Path, metavar="RUN", help="a run's folder or name")

    explain = commands.add_parser("explain", help="describe a rule, or list them all")
    explain.add_argument("rule", nargs="?")

    commands.add_parser("demo", help="diagnose a small broken program")
    return parser.parse_args(words)


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def positive_number(text: str) -> float:
        if not 0 < (value := kind(text)) < float("inf"):
            raise ValueError(text)
        return value

    return positive_number


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"nndoctor {version('nndoctor')}")
        parser.exit()
