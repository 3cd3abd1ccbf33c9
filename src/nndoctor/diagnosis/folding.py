"""Folding symptoms under their causes, and putting the likeliest root cause first."""

from collections.abc import Sequence
from dataclasses import replace

from nndoctor.findings import LEVELS, Finding
from nndoctor.rules.rule import all_rules


def fold(findings: Sequence[Finding], silenced: Sequence[Finding] = ()) -> list[Finding]:
    """A silenced cause takes its symptoms with it."""
    everything = sorted([*findings, *silenced], key=_rank)
    under = {id(each): _consequences(each, everything) for each in everything}
    # In a circle of findings that explain each other, the best ranked is the root.
    roots = [
        each
        for at, each in enumerate(everything)
        if all(
            each not in under[id(other)] or (other in under[id(each)] and at < position)
            for position, other in enumerate(everything)
        )
    ]
    folded: dict[object, Finding] = {}
    for root in roots:
        if root in silenced:
            continue
        heard = [each for each in under[id(root)] if each.level != "note"]
        level = min((each.level for each in (root, *heard)), key=LEVELS.index)
        symptoms = tuple(dict.fromkeys(each.rule for each in heard if each.rule != root.rule))
        # Folds, ranks and repeated steps show one mistake many times.
        folded.setdefault((root.rule, root.sites[:1]), replace(root, level=level, symptoms=symptoms))
    return sorted(folded.values(), key=lambda each: _rank(replace(each, by_trial=False)))


def _consequences(cause: Finding, findings: Sequence[Finding]) -> list[Finding]:
    """What it explains, and what those explain in turn."""
    found = [cause]
    for reached in found:
        found.extend(each for each in findings if _explains(reached, each) and each not in found)
    return found[1:]


def _can_explain(cause: Finding, effect: Finding) -> bool:
    rules = all_rules()
    if effect.last_resort and not rules[cause.rule].is_symptom:
        return True
    # A better rate makes up for many faults, so a sweep alone must not outrank one that was seen.
    outranks = cause.last_resort and cause.by_trial and not rules[effect.rule].is_symptom
    return effect.rule in rules[cause.rule].explains and not outranks


def _explains(cause: Finding, effect: Finding) -> bool:
    rules = all_rules()
    if effect.independent or cause.rule == effect.rule or not _can_explain(cause, effect):
        return False
    if cause.level == "note" and effect.level != "note":
        return False
    # A cause in one model of several harms them all, but a symptom in one says nothing about the next.
    same_model = None in (cause.objective, effect.objective) or cause.objective == effect.objective
    if not same_model and (rules[cause.rule].is_symptom or not rules[effect.rule].is_symptom):
        return False
    mutual = _can_explain(effect, cause) and effect.level != "note"
    return not mutual or _rank(cause) < _rank(effect)


def _rank(finding: Finding) -> tuple[bool, bool, int, int, int, str]:
    """Causes before symptoms, the sure before the suspected, then by onset, then whichever explains more."""
    rule = all_rules()[finding.rule]
    level = LEVELS.index("suspect" if finding.by_trial else finding.level)
    return finding.level == "note", rule.is_symptom, level, finding.step, -len(rule.explains), rule.id
