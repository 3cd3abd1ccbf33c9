"""Each rule on a faulty program and its healthy twin. `make zoo` runs them all."""

from collections import Counter
from pathlib import Path

import pytest

from nndoctor.rules.rule import all_rules
from zoo import all_cases, describe, score

CASES = [case for case in all_cases() if not case.needs]
FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")
# These are missed, or caught only by a narrow margin: see docs/benchmarks.md.
MISSES = {
    "torch-seed-grain-roundness",
    "torch-ripple-surface-fit",
    "torch-gesture-cls-encoder",
    "keras-two-crescents-coursework",
}
# No program has these for its cause. test_check.py and test_probes.py have their own.
WITHOUT_PROGRAMS = {"not-reproducible", "cannot-fit-tiny-set"}


def chosen():
    """A PyTorch program for each rule, a Keras one, which takes far longer, for each family, and some healthy ones."""
    families = {name: rule.family for name, rule in all_rules().items()}
    by_kind = {}
    for case in sorted(CASES, key=lambda each: len(each.source)):
        if case.rules and case.name not in MISSES:
            by_kind.setdefault(case.subject if case.stack == "torch" else families[case.subject], case)
    healthy = [case for case in CASES if case.stack == "torch" and not case.rules]
    several = [case for case in CASES if case.stack == "torch" and len(case.faults) > 1]
    for case in {each.name: each for each in (*by_kind.values(), *healthy[::2], *several)}.values():
        # PyTorch is quick to start, so its programs fill the gaps on every worker.
        yield pytest.param(
            case, id=case.name, marks=() if case.stack == "torch" else pytest.mark.xdist_group(case.stack)
        )


@pytest.mark.parametrize("case", chosen())
def test_the_cause_comes_first_and_the_twin_is_quiet(runner, case):
    if str(FASHION_MNIST) in case.source and not FASHION_MNIST.exists():
        pytest.skip("needs Debian's dataset-fashion-mnist")
    marks, found = score(case, runner(case.stack), compare=False, check=case.needs_check)

    assert {mark for mark, earned in marks.items() if not earned} == set(), describe(found)


def test_every_rule_has_two_programs():
    programs = Counter(name for case in CASES for name in {*case.rules[:1], case.symptom})

    assert {name for name in all_rules() if programs[name] < 2} == WITHOUT_PROGRAMS
