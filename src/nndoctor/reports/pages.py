"""The rules' own documentation, as Markdown."""

import sys
from itertools import groupby
from pathlib import Path

from nndoctor.rules.rule import Rule, all_rules

FAMILIES = ("loss", "data", "model", "optimization", "loop", "numerics", "symptoms")


def in_order() -> list[Rule]:
    return sorted(all_rules().values(), key=lambda rule: (FAMILIES.index(rule.family), rule.id))


def rule_page(rule: Rule) -> str:
    return (
        f"# {rule.id}\n\n{rule.page}\n\n## Silencing it\n"
        f"Put `# nndoctor: ignore[{rule.id}]` on a line that the finding shows, or add it to `ignore` in "
        "`[tool.nndoctor]`.\n"
    )


def rule_index() -> str:
    parts = ["# Rules\n\n`nndoctor explain RULE` shows the same pages in a terminal.\n"]
    for family, rules in groupby(in_order(), lambda rule: rule.family):
        rows = "".join(f"| [{rule.id}]({rule.id}.md) | {rule.summary} |\n" for rule in rules)
        parts.append(f"## {family.capitalize()}\n\n| Rule | Finds |\n|---|---|\n{rows}")
    return "\n".join(parts)


def all_pages() -> dict[str, str]:
    return {"README.md": rule_index()} | {f"{rule.id}.md": rule_page(rule) for rule in in_order()}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, page in all_pages().items():
        (folder / name).write_text(page, encoding="utf-8")
