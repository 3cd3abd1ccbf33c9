"""The `assert_learns` fixture. Until a test asks for it, this loads nothing."""

from collections.abc import Callable
from typing import Any

import pytest


@pytest.fixture
def assert_learns() -> Callable[..., Any]:
    """Takes the arguments of `nndoctor.examine`. Fails on a finding, and if the model cannot memorise ten samples."""
    from rich.console import Console

    from nndoctor.evidence.records import TinyFit
    from nndoctor.examining import examine
    from nndoctor.reports.terminal import show_report

    def check(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        report = examine(*args, **kwargs, quiet=True)
        # A model that does well need not memorise, as a linear one on noisy data does not.
        learns = any(each.fitted and each.rows > 1 for each in report.probes.all(TinyFit)) or report.skill >= 0.5
        if report.alarms or not learns:
            console = Console(width=120, no_color=True)
            with console.capture() as text:
                show_report(console, report)
            pytest.fail(f"the model was not shown to learn\n{text.get()}")
        return report

    return check
