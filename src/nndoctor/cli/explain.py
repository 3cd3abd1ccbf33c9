"""`nndoctor explain`."""

from argparse import Namespace

from rich.console import Console
from rich.markdown import Markdown
from rich.table import Table

from nndoctor.diagnosis.report import find_rule
from nndoctor.reports.pages import in_order, rule_page


def main(arguments: Namespace) -> int:
    console = Console()
    if arguments.rule:
        page = rule_page(find_rule(arguments.rule))
        console.print(Markdown(page)) if console.is_terminal else print(page, end="")
        return 0
    table = Table("Family", "Rule", "Finds", box=None, pad_edge=False)
    table.columns[1].no_wrap = True
    for rule in in_order():
        table.add_row(rule.family, rule.id, rule.summary)
    console.print(table)
    return 0
