"""The rule pages, `explain` and `demo`."""

import re
from pathlib import Path

from nndoctor.reports.pages import all_pages
from nndoctor.rules.rule import all_rules

ROOT = Path(__file__).parent.parent


def test_the_rule_pages_are_current():
    assert {path.name: path.read_text() for path in (ROOT / "docs/rules").iterdir()} == all_pages(), "run `make docs`"


def test_every_rule_says_why_it_matters_and_when_it_does_not():
    for rule in all_rules().values():
        assert re.findall("^## (.*)", rule.page, re.MULTILINE) == ["Why it matters", "Example", "When it is harmless"]


def test_links_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    links = [page.parent / link for page in pages for link in re.findall(r"\]\(([\w./-]+)", page.read_text())]

    assert links
    assert [link for link in links if not link.exists()] == []


def test_explain(project):
    assert all(name in project.nndoctor("explain").stdout for name in ("graph-cut", "overfitting"))
    assert project.nndoctor("explain", "graph-cut").stdout == all_pages()["graph-cut.md"]
    assert project.nndoctor("explain", "nonsense").returncode == 2


def test_the_demo_finds_the_line_and_is_better_without_it(project):
    result = project.nndoctor("demo")

    broken, mended = result.stderr.split("The same program without line 15")
    assert "FAULT  activation-applied-twice  train.py:15" in broken
    assert "found no fault" in mended
    accuracies = re.findall(r"epoch 6.*accuracy (\S+)", result.stdout)
    assert float(accuracies[0]) < 0.6 < 0.9 < float(accuracies[1])
    assert list(project.folder.iterdir()) == []
