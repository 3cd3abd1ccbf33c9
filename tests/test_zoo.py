"""Each rule on a faulty program and its healthy twin. `make zoo` runs them all."""

from pathlib import Path

import pytest

from nndoctor.rules.rule import all_rules
from zoo import all_cases, describe, score

CASES = all_cases()
FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")
# Watching does not show these faults: see docs/benchmarks.md.
OUT_OF_REACH = {"torch-digit-votes-model-export", "torch-seed-grain-roundness"}


def chosen():
    """Every PyTorch program, which is quick, and one Keras program for each rule."""
    seen = set()
    for case in CASES:
        kind = case.rules[0] if case.rules else case.stack
        if case.stack == "torch" or kind not in seen:
            seen.update([kind] if case.stack != "torch" else [])
            yield pytest.param(case, id=case.name, marks=pytest.mark.xdist_group(case.stack))


@pytest.mark.parametrize("case", chosen())
def test_the_cause_comes_first_and_the_twin_is_quiet(runner, case):
    if str(FASHION_MNIST) in case.source and not FASHION_MNIST.exists():
        pytest.skip("needs Debian's dataset-fashion-mnist")
    marks, found = score(case, runner(case.stack), compare=False)

    missed = {mark for mark, earned in marks.items() if not earned}
    assert missed == ({"cause", "line"} if case.name in OUT_OF_REACH else set()), describe(found)


def test_every_rule_has_a_program_that_it_catches():
    assert {case.rules[0] for case in CASES if case.rules and case.name not in OUT_OF_REACH} == all_rules().keys()
