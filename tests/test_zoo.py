"""Each rule on a faulty program and its healthy twin. `make zoo` runs them all."""

from collections import Counter
from pathlib import Path

import pytest

from nndoctor.rules.rule import all_rules
from zoo import all_cases, describe, score

CASES = [case for case in all_cases() if not case.needs]
FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")
# The marks that these programs do not earn: see docs/benchmarks.md.
MISSES = {
    "torch-gesture-cls-encoder": {"line"},
    "torch-seed-grain-roundness": {"cause", "line"},
    "torch-ripple-surface-fit": {"cause", "line"},
    "keras-two-crescents-coursework": {"each"},
}


def chosen():
    """A PyTorch program for each rule, and a Keras one, which takes several times as long, for each family."""
    families = {name: rule.family for name, rule in all_rules().items()}
    in_torch = {case.subject for case in CASES if case.stack == "torch"}
    seen = set()
    for case in CASES:
        by_rule = case.stack == "torch" or case.subject not in in_torch
        kind = case.stack, case.subject if by_rule else families.get(case.subject)
        unusual = case.stack == "torch" and (not case.rules or len(case.faults) > 1)
        if kind not in seen or unusual or case.name in MISSES:
            seen.update([] if case.name in MISSES else [kind])
            yield pytest.param(case, id=case.name, marks=pytest.mark.xdist_group(case.stack))


@pytest.mark.parametrize("case", chosen())
def test_the_cause_comes_first_and_the_twin_is_quiet(runner, case):
    if str(FASHION_MNIST) in case.source and not FASHION_MNIST.exists():
        pytest.skip("needs Debian's dataset-fashion-mnist")
    marks, found = score(case, runner(case.stack), compare=False, check=case.needs_check)

    assert {mark for mark, earned in marks.items() if not earned} == MISSES.get(case.name, set()), describe(found)


def test_every_rule_has_two_programs():
    programs = Counter(name for case in CASES for name in {*case.rules[:1], case.symptom})

    assert [name for name in all_rules() if programs[name] < 2] == []
