"""Numbers and lists as they read in a finding."""

from collections.abc import Sequence

from rich.filesize import decimal

from nndoctor.evidence.records import Site, Stats


def number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e7 else f"{value + 0.0:.3g}"


def span(stats: Stats) -> str:
    return f"{number(stats.minimum)} to {number(stats.maximum)}"


def listed(names: Sequence[str], most: int = 3) -> str:
    if len(names) > most + 1:
        return f"{', '.join(names[:most])} and {len(names) - most} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def on_line(sites: Sequence[Site]) -> str:
    return f" on line {sites[0].line}" if sites else ""


def capital(text: str) -> str:
    """Only prose gets one: a function's name stays as it is typed."""
    return text[0].upper() + text[1:] if " " in text else text


def quoted(operation: str) -> str:
    return operation if " " in operation else f"`{operation}`"


def in_bytes(size: float) -> str:
    return str(decimal(round(size)))
