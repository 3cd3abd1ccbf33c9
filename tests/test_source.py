"""Following values back through the user's source, and what of it is stored."""

import ast

import pytest

from nndoctor.evidence.records import Site, Source
from nndoctor.evidence.source import Program
from nndoctor.recording.sources import without_secrets

TEXT = """\
def load(path, size):
    rows = read(path) / 255  # scaled
    return rows[:size]

unrelated = 10 / 2
class Feeder:
    def __init__(self, data):
        self.data = data / 3

feeder = Feeder(load("a", 10))
model.fit(
    feeder,
    validation_split=0.2,
)
"""


def lines(sites):
    return [site.line for site in sites]


def test_values_are_followed_through_calls_and_attributes_and_not_to_other_lines():
    program = Program([Source("train.py", TEXT)])
    fit = [Site("train.py", 11)]

    assert sorted(lines(program.feeding(fit, "/"))) == [2, 8]
    assert lines(program.feeding(fit, "split")) == [13]
    assert lines(program.matching("/")) == [2, 5, 8]
    assert program.matching("scaled") == ()


def test_a_file_that_does_not_parse_offers_no_lines():
    assert Program([Source("cell", "%time x = 1 / 2")]).matching("/") == ()


@pytest.mark.parametrize(
    "line",
    [
        'login(key="hunter")',
        "connect('postgres://me:hunter@db/x')",
        "x = 1  # the password is hunter",
        'NOTES = """\nhunter \'2\' # "\n"""',
        'headers = {"Authorization": f"Bearer hunter{1}"}',
        'API_TOKEN = r"hunter"',
    ],
)
def test_stored_source_keeps_its_lines_and_loses_what_may_be_secret(line):
    kept = 'model.compile("adam")  # nndoctor: ignore[overfitting]\n'

    stored = without_secrets(f"{line}\n{kept}")

    assert "hunter" not in stored
    assert stored.splitlines(keepends=True)[line.count("\n") + 1] == kept
    assert len(ast.parse(stored).body) == 2
