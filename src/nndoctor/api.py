"""Watching a block of code from inside the program."""

import contextlib
import os
import sys
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from time import perf_counter

from rich.console import Console

from nndoctor.adapters.session import Session
from nndoctor.diagnosis.alerts import Alerts
from nndoctor.diagnosis.report import Report, diagnose, find_rule
from nndoctor.errors import NndoctorError
from nndoctor.evidence.ledger import Ledger
from nndoctor.evidence.reader import RunReader
from nndoctor.findings import Finding
from nndoctor.launch.child import RUN_FOLDER
from nndoctor.recording.recorder import STRICT
from nndoctor.reports.as_json import render_json
from nndoctor.reports.terminal import say, show_alert, show_report
from nndoctor.settings import load_settings

_watching: list["WatchedRun"] = []


class WatchedRun:
    """What `watch` gives. It can be asked during the block and after it."""

    def __init__(self, reader: RunReader | None, ignored: Collection[str]) -> None:
        self._reader = reader
        self._ignored = ignored

    @property
    def report(self) -> Report:
        if self._reader is None:
            raise NndoctorError("this block was not watched, because no folder could be written")
        return diagnose(self._reader, self._ignored)

    @property
    def findings(self) -> Sequence[Finding]:
        """The faults and suspects, likeliest root cause first. `report.findings` has the notes too."""
        return self.report.alarms

    def to_json(self) -> str:
        return render_json(self.report)


@contextlib.contextmanager
def watch(
    *, ignore: Collection[str] = (), folder: str | os.PathLike[str] | None = None, quiet: bool = False
) -> Iterator[WatchedRun]:
    """Watch the training inside the block, and print a report to standard error at its end, unless `quiet`.

    Build the model inside the block too, so that findings can name the lines of its layers.
    """
    settings = load_settings(Path.cwd())
    ignored = [find_rule(name).id for name in (*settings.ignore, *([ignore] if isinstance(ignore, str) else ignore))]
    if _watching or os.environ.get(RUN_FOLDER):
        # An outer block, or `nndoctor run`, is watching already and will report.
        yield _watching[0] if _watching else WatchedRun(RunReader(Path(os.environ[RUN_FOLDER])), ignored)
        return
    console = Console(stderr=True, quiet=quiet)
    try:
        ledger = Ledger(Path(settings.folder if folder is None else folder), sys.argv)
    except OSError as error:
        say(console, f"no folder can be written ({error.strerror}), so this block runs unwatched")
        ledger = None
    if ledger is None:
        yield WatchedRun(None, ignored)
        return
    if ledger.warning:
        say(console, ledger.warning)
    run = WatchedRun(ledger.reader, ignored)
    alerts = Alerts(ledger.reader, ignored, partial(show_alert, console))
    session = Session(ledger.folder, settings.budget, alerts.poll if settings.alerts and not quiet else None)
    session.follow_imports()
    _watching.append(run)
    started, failure = perf_counter(), None
    try:
        yield run
    except BaseException as error:
        failure = error
        raise
    finally:
        _watching.clear()
        exiting = isinstance(failure, SystemExit)
        session.close(None if exiting else failure)
        ledger.close(int(bool(getattr(failure, "code", None) if exiting else failure)), perf_counter() - started)
        try:
            if not quiet:
                show_report(console, run.report, details=settings.notes)
        except Exception as error:
            if os.environ.get(STRICT):
                raise
            say(console, f"could not make the report: {error}")
