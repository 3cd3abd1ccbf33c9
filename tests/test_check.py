"""`nndoctor check` through the real command line: its limits, exit status and messages."""

import json
from pathlib import Path

import pytest
from programs import QUICK_FAULTY

ENDLESS = """
import atexit, torch
torch.manual_seed(0)
model, x = torch.nn.Linear(4, 1), torch.randn(64, 4)
atexit.register(lambda: print("at exit"))
try:
    while True:
        torch.nn.functional.mse_loss(model(x), x[:, :2].sum(1, keepdim=True)).backward()
        for weights in model.parameters():
            weights.data -= 0.1 * weights.grad
            weights.grad = None
        torch.save(model.state_dict(), "best.pt")
finally:
    print("finally")
"""


def report_of(project):
    return json.loads((project.folder / "report.json").read_text())


def test_an_endless_program_is_stopped_and_probed_and_its_checkpoint_stays(project):
    project.write(ENDLESS)
    project.write("the trained weights", name="best.pt")

    result = project.nndoctor("check", "--steps", "40", "--json", "report.json", "train.py")

    report = report_of(project)
    assert (result.returncode, result.stdout, report["outcome"], report["steps"]) == (0, "", "stopped", 40)
    assert (project.folder / "best.pt").read_text() == "the trained weights"
    assert "Training was stopped after 40 steps" in result.stderr
    assert "10 fitted" in result.stderr
    # It has no optimizer, so the rate is worked out from its first update.
    assert next(each["rate"] for each in report["probes"] if each["type"] == "Replicated") == pytest.approx(0.1, 0.01)


def test_a_fault_has_its_real_path_and_an_unseeded_generator_is_named(project):
    project.write(QUICK_FAULTY, "import numpy as np\nx = x[np.random.permutation(16)]\ntrain(5)\n")

    result = project.nndoctor("check", "--repeat", "--probe-seconds", "0.5", "--json", "report.json", "train.py")

    findings = {each["rule"]: each for each in report_of(project)["findings"]}
    assert result.returncode == 1
    assert Path(findings["activation-applied-twice"]["sites"][0]["file"]) == project.folder / "train.py"
    assert findings["not-reproducible"]["evidence"] == {"differing": ["batch"], "generators": ["numpy"]}
    assert "np.random.seed(0)" in result.stderr


def test_a_program_that_ends_by_itself_gets_every_probe(project):
    project.write(ENDLESS.replace("while True", "for _ in range(40)"))

    result = project.nndoctor("check", "--probe-seconds", "60", "--json", "report.json", "train.py")

    report = report_of(project)
    assert (result.returncode, result.stdout, report["outcome"], report["gaps"]) == (
        0,
        "finally\nat exit\n",
        "finished",
        [],
    )
    assert "a linear model 1.00" in result.stderr


@pytest.mark.parametrize(
    ("source", "words", "status", "message"),
    [
        ("print(1)", [], 4, "saw no training"),
        ("1 / 0", [], 3, "exit status 1"),
        ("open({outside!r}, 'w')", [], 3, "--allow-write"),
        ("print(1)", ["--steps", "0"], 2, "--steps"),
    ],
)
def test_exit_status(project, tmp_path_factory, source, words, status, message):
    project.write(source.format(outside=str(tmp_path_factory.mktemp("outside") / "log.txt")))

    result = project.nndoctor("check", *words, "train.py")

    assert (result.returncode, message in result.stderr) == (status, True), result.stderr
