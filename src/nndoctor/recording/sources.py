"""Storing the user's source, so that rules can follow a value back to its line."""

import linecache
import re
from collections.abc import Iterator

from nndoctor.evidence.records import Source
from nndoctor.recording.sites import cited_files, real_path

MOST_LINES = 20_000
_TEXT = re.compile(r"""#[^\n]*|(?P<quote>"{3}|'{3}|"|')(?P<inside>(?:\\.|[^\\])*?)(?P=quote)""", re.S)
_WORD = re.compile(r"[A-Za-z_]{0,32}\d{0,2}")
_SECRET = re.compile(r"key|token|secret|passw|auth|credential", re.I)


def without_secrets(text: str) -> str:
    """Run folders get attached to bug reports. Comments go, and of strings only single harmless words stay."""

    def mask(match: re.Match[str]) -> str:
        if not match["quote"]:
            return match[0] if match[0].lower().lstrip("# ").startswith("nndoctor:") else ""
        line = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
        if _WORD.fullmatch(match["inside"]) and not _SECRET.search(line):
            return match[0]
        breaks = ("\n" if len(match["quote"]) == 3 else "\\\n") * match["inside"].count("\n")
        return f"{match['quote']}...{breaks}{match['quote']}"

    return _TEXT.sub(mask, text)


class Sources:
    def __init__(self) -> None:
        self._lengths: dict[str, int] = {}

    def new(self) -> Iterator[Source]:
        for file in [each for each in list(cited_files) if each not in self._lengths]:
            lines = linecache.getlines(file)
            self._lengths[file] = len(lines)
            if lines and sum(self._lengths.values()) <= MOST_LINES:
                yield Source(real_path(file), without_secrets("".join(lines)))
