"""The user's source, for finding the line to change once a fault has been measured."""

import ast
import re
import warnings
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from nndoctor.evidence.records import Site, Source

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True, eq=False)
class _Statement:
    sites: tuple[Site, ...]
    uses: tuple[str, ...]
    sets: tuple[str, ...]


class Program:
    """It goes by names alone, without scopes or order, so it may offer too many lines and seldom too few."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources

    def matching(self, pattern: str) -> tuple[Site, ...]:
        """The lines of code that match, in their order."""
        return _matching(self._statements, pattern)

    def feeding(self, sites: Iterable[Site], pattern: str) -> tuple[Site, ...]:
        """The lines that match among `sites` and those that their values come from, nearest first."""
        found = dict.fromkeys(self._at(sites))
        pending = deque(found)
        while pending:
            for name in pending.popleft().uses:
                earlier = [each for each in reversed(self._setters[name]) if each not in found]
                found.update(dict.fromkeys(earlier))
                pending.extend(earlier)
        return _matching(found, pattern)

    def statements_at(self, sites: Iterable[Site]) -> tuple[Site, ...]:
        """Every line of the statements that these lines are part of."""
        return _matching(self._at(sites), "")

    def direct_sources(self, site: Site) -> tuple[Site, ...]:
        return _matching(
            (setter for each in self._at([site]) for name in each.uses for setter in self._setters[name]), ""
        )

    def _at(self, sites: Iterable[Site]) -> list[_Statement]:
        places = [(site.file, site.line) for site in sites]
        return [each for at in places for each in self._statements if at in [(s.file, s.line) for s in each.sites]]

    @cached_property
    def _setters(self) -> dict[str, list[_Statement]]:
        setters = defaultdict(list)
        for statement in self._statements:
            for name in statement.sets:
                setters[name].append(statement)
        return setters

    @cached_property
    def _statements(self) -> list[_Statement]:
        trees = [(source, tree) for source in self._sources if (tree := _parse(source.text))]
        parameters = {name: names for _, tree in trees for name, names in _signatures(tree)}
        return [
            each
            for source, tree in trees
            for each in _read(tree.body, source.file, source.text.split("\n"), (), parameters)
        ]


def _parse(text: str) -> ast.Module | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(text)
        except (SyntaxError, ValueError):
            return None


def _matching(statements: Iterable[_Statement], pattern: str) -> tuple[Site, ...]:
    lines = (site for each in statements for site in each.sites)
    return tuple(dict.fromkeys(each for each in lines if re.search(pattern, each.text.partition("#")[0])))


def _signatures(tree: ast.Module) -> Iterator[tuple[str, list[str]]]:
    for node in ast.walk(tree):
        inner = [each for each in node.body if _names(each) == "__init__"] if isinstance(node, ast.ClassDef) else [node]
        for function in inner:
            if isinstance(function, _FUNCTIONS):
                yield _names(node), [each.arg for each in function.args.args if each.arg != "self"]


def _names(node: ast.AST) -> str:
    name = getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "name", None)
    return "" if name in (None, "self") else str(name)


def _read(
    body: Iterable[ast.AST], file: str, lines: Sequence[str], owners: tuple[str, ...], parameters: dict[str, list[str]]
) -> Iterator[_Statement]:
    """`owners` are the functions and classes that the statements lie in, and so help to make the result of."""
    for node in body:
        children = list(ast.iter_child_nodes(node))
        inner = [each for each in children if isinstance(each, ast.stmt | ast.ExceptHandler | ast.match_case)]
        parts = [part for each in children if each not in inner for part in ast.walk(each)]
        is_prose = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if isinstance(node, ast.stmt) and not (is_prose or isinstance(node, ast.Import | ast.ImportFrom)):
            last = max([node.lineno, *(getattr(each, "end_lineno", 0) for each in parts)])
            sites = tuple(Site(file, at, lines[at - 1].rstrip()) for at in range(node.lineno, last + 1))
            named = [each for each in parts if isinstance(each, ast.Name | ast.Attribute) and _names(each)]
            sets = [*owners, *(_names(each) for each in named if isinstance(each.ctx, ast.Store))]
            sets += _changed_in_place(node, parts)
            for call in (each for each in parts if isinstance(each, ast.Call)):
                sets += parameters.get(_names(call.func), ())
            yield _Statement(sites, tuple(dict.fromkeys(map(_names, named))), tuple(filter(None, sets)))
        within = (*owners, node.name) if isinstance(node, (*_FUNCTIONS, ast.ClassDef)) else owners
        yield from _read(inner, file, lines, within, parameters)


def _changed_in_place(node: ast.stmt, parts: Sequence[ast.AST]) -> list[str]:
    """As by `rows[i] = row`, `rows.append(row)` and `random.shuffle(rows)`."""
    changed = [each.value for each in parts if isinstance(each, ast.Subscript) and isinstance(each.ctx, ast.Store)]
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute):
        changed += node.value.args if node.value.func.attr == "shuffle" else [node.value.func.value]
    return [_names(each) for each in changed]
