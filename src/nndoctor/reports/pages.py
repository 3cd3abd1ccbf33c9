"""The rules' own documentation, as Markdown."""

from itertools import groupby

from nndoctor.rules.rule import Rule, all_rules

FAMILIES = ("loss", "data", "loop", "numerics", "symptoms")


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
