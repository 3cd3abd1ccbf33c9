"""The report, and live alerts, for a terminal."""

import contextlib
import signal
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from nndoctor.diagnosis.report import Report
from nndoctor.evidence.records import Probed, Site
from nndoctor.findings import Finding
from nndoctor.reports.probes import probe_lines

STYLES = {"fault": "bold red", "suspect": "bold yellow", "note": "bold cyan"}
MOST_SITES = 4
LONGEST_SOURCE_LINE = 200


def text(content: str, style: str = "") -> Text:
    """The user's names and source stay text: no markup is read, and no control character gets through."""
    return Text("".join(each if each.isprintable() else ascii(each)[1:-1] for each in content.expandtabs(4)), style)


def say(console: Console, message: str) -> None:
    console.print(text(f"nndoctor: {message}"), soft_wrap=True)


@contextlib.contextmanager
def progress(console: Console) -> Iterator[Callable[[str], None]]:
    """Gives a function that says what is being probed now: on one changing line in a terminal, and once elsewhere."""
    with contextlib.ExitStack() as stack:
        status = console.status("")

        @cache
        def begin() -> None:
            stack.enter_context(status) if console.is_terminal else say(console, "running the probes")

        def tell(name: str) -> None:
            begin()
            status.update(f"nndoctor: {name}")

        yield tell


def show_alert(console: Console, finding: Finding) -> None:
    console.print(Text.assemble("nndoctor: ", _heading(finding)), soft_wrap=True)


def show_report(console: Console, report: Report, *, details: bool = False) -> None:
    """`details` adds the notes, and the reason for each rule that was not checked."""
    for finding in report.findings:
        if details or finding.level != "note":
            console.print()
            for part in _finding(finding):
                console.print(part, soft_wrap=isinstance(part, Text))
    console.print()
    if lines := list(probe_lines(report.probes)):
        table = Table.grid(padding=(0, 2))
        for name, result in lines:
            table.add_row(text(name, "bold"), text(result))
        console.print(table, "", sep="\n")
    if details:
        reasons = defaultdict(list)
        for verdict in report.rules("not checked") if report.steps else ():
            reasons[verdict.reason].append(verdict.rule.id)
        for reason, rules in reasons.items():
            console.print(text(f"Not checked, because {reason}: {', '.join(rules)}.", "dim"))
    for line in _closing(report, details):
        console.print(text(line), soft_wrap=not console.is_terminal)


def _short(path: str | Path) -> str:
    here = Path.cwd()
    return str(Path(path).relative_to(here) if Path(path).is_relative_to(here) else path)


def _where(site: Site) -> str:
    return f"{_short(site.file)}:{site.line}"


def _heading(finding: Finding) -> Text:
    place = f"{_where(finding.sites[0])}, " if finding.sites else ""
    level = (finding.level.upper(), STYLES[finding.level])
    return Text.assemble(level, "  ", (finding.rule, "bold"), "  ", text(f"{place}from step {finding.step}"))


def _finding(finding: Finding) -> Iterator[RenderableType]:
    yield _heading(finding)
    sites = finding.sites[:MOST_SITES]
    labels = [str(site.line) if site.file == sites[0].file else _where(site) for site in sites]
    for site, label in zip(sites, labels, strict=True):
        gutter = text(f"  {label:>{max(map(len, labels))}} │ ", "dim")
        yield Text.assemble(gutter, text(site.text.strip()[:LONGEST_SOURCE_LINE]))
    lines = [text(finding.summary)]
    if finding.symptoms:
        lines.append(text(f"Explains: {', '.join(finding.symptoms)}", "dim"))
    lines.append(Text.assemble(("Fix: ", "bold"), text(finding.remedy)))
    yield from (Padding(line, (0, 0, 0, 2), expand=False) for line in lines)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _closing(report: Report, details: bool) -> Iterator[str]:
    yield from (f"Not measured: {gap.measurement} ({gap.reason})." for gap in report.gaps)
    yield from (f"Not checked: {each.rule.id} ({each.reason})." for each in report.rules("crashed"))
    if ending := _ending(report):
        yield ending
    if not report.steps:
        return
    notes = 0 if details else sum(each.level == "note" for each in report.findings)
    unprobed = sum(each.reason.startswith(Probed.absent) for each in report.rules("not checked"))
    unprobed = 0 if any(report.probes) else unprobed
    unchecked = len(report.rules("not checked", "crashed")) - unprobed
    if report.rules("passed") and all(each.level == "note" for each in report.findings):
        yield "nndoctor found no fault" + (" so far." if report.exit is None else ".")
    counts = [f"{_count(len(report.rules('passed')), 'check')} passed"]
    counts += [f"{len(silenced)} silenced"] if (silenced := report.rules("silenced")) else []
    counts += [f"{unprobed} need `nndoctor check`"] if unprobed else []
    counts += [f"{unchecked} not checked"] if unchecked else []
    counts += [_count(notes, "note")] if notes else []
    more = " (see `nndoctor report --notes`)" if (notes or unchecked) and not details else ""
    cost = ""
    if report.own_seconds is not None and report.exit and report.exit.seconds and not any(report.probes):
        cost = f" Cost {report.own_seconds:.2f} s, {report.own_seconds / report.exit.seconds:.1%} of the run."
    watched = f"Watched {_count(report.steps, 'step')} and {_count(report.evaluations, 'evaluation')}"
    yield f"{watched}: {', '.join(counts)}{more}.{cost}"


def _ending(report: Report) -> str | None:
    when = f"after {_count(report.steps, 'step')}" if report.steps else "before any training was seen"
    if report.exit is None:
        return f"This run has not ended, or nndoctor was killed with it. It is shown as it stood {when}."
    if report.outcome == "stopped" and not report.interrupted:
        return f"Training was stopped {when}, to probe it."
    if report.outcome == "stopped":
        return f"The program was interrupted {when}."
    if report.outcome == "killed":
        number = -report.exit.status
        name = signal.Signals(number).name if number in set(signal.Signals) else f"signal {number}"
        hint = " The system does that when memory runs out." if name == "SIGKILL" else ""
        return f"The program was killed by {name} {when}.{hint}"
    if report.outcome == "crashed" and (failure := report.failure):
        place = f" at {_where(failure.error_site)}" if failure.error_site else ""
        return f"The program crashed with {failure.error}{place}, {when}."
    if report.outcome == "crashed":
        return f"The program ended with exit status {report.exit.status} {when}."
    if report.steps:
        return None
    if report.frameworks:
        names = " and ".join(dict.fromkeys(each.framework for each in report.frameworks))
        return f"nndoctor saw no training: the program imported {names}, but never called `backward` or `fit`."
    return (
        "nndoctor saw no training: the program imported neither PyTorch nor Keras, or it ran in a Python that "
        "nndoctor could not join (one without nndoctor installed, or started with -I, -E or -S)."
    )
