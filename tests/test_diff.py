"""`nndoctor diff`, on runs that were really recorded."""

import pytest
from programs import KERAS_DATA, TORCH_DATA, TORCH_LOOP, TORCH_MLP, program

from nndoctor.cli import main

TORCH = program(TORCH_DATA, TORCH_MLP, TORCH_LOOP)
KERAS = program(
    KERAS_DATA,
    """
    model = keras.Sequential([keras.Input((8,)), layers.Dense(16, "relu"), layers.Dense(3, "softmax")])
    model.compile(keras.optimizers.Adam(0.02), "sparse_categorical_crossentropy")
    model.fit(x, y, epochs=4, verbose=0)
    """,
)
LONG = """
import time
import torch
torch.manual_seed(0)
model, x = torch.nn.Linear(2, 1), torch.randn(2400, 4, 2)
for step in range(2400):
    model(x[step]).square().mean().backward()
    if step == PAUSE:
        time.sleep(0.6)
"""


@pytest.fixture(scope="module")
def record(runner, tmp_path_factory):
    def run(source, stack="torch"):
        folder = tmp_path_factory.mktemp("runs")
        result = runner(stack).run(source, keep=folder)
        assert "Traceback" not in result["errors"], result["errors"]
        return next(folder.iterdir())

    return run


@pytest.fixture(scope="module")
def plain(record):
    return record(TORCH)


@pytest.fixture
def diff(capsys):
    def run(*runs):
        with pytest.raises(SystemExit) as ended:
            main(["diff", *map(str, runs)])
        return ended.value.code, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(("source", "stack"), [(TORCH, "torch"), (KERAS, "keras-torch")], ids=["torch", "keras"])
def test_identical_seeded_runs_are_the_same(record, diff, source, stack):
    status, output = diff(record(source, stack), record(source, stack))

    assert status == 0, output
    assert "The runs are the same." in output
    assert "No difference was recorded in their set-up." in output


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("lr=0.02", "lr=0.05", ["at step 2.", "Sequential.0.weight", "learning rate\n    A  0.02\n    B  0.05"]),
        ("manual_seed(0)", "manual_seed(1)", ["at step 1.", "first inputs", "first weights, in 2 of 2"]),
        ("nn.ReLU()", "nn.Tanh()", ["at step 1.", "Sequential.0 (train.py:10): the size of its output", "tanh"]),
        ("16", "12", ["Sequential.0.weight (16, 8)", "Sequential.0.weight (12, 8)"]),
        ("Adam", "SGD", ["optimizer\n    A  Adam\n    B  SGD"]),
        ("F.cross_entropy", "F.nll_loss", ["at step 1.", "loss\n    A  cross_entropy\n    B  nll_loss"]),
        ("x[rows]", "x[rows] * (1 + (step >= 40))", ["at step 41.", "last seen to agree"]),
        ("range(60)", "range(70)", ["agree as far as both go", "steps: 60 in A, 70 in B"]),
    ],
)
def test_a_change_is_placed_and_named(record, plain, diff, old, new, expected):
    status, output = diff(plain, record(TORCH.replace(old, new)))

    assert status == 1
    assert [each for each in (*expected, new) if each not in output] == [], output


def test_late_means_over_different_stretches(record, diff):
    one, other = (record(LONG.replace("PAUSE", pause)) for pause in ("2100", "2201"))
    changed = record(LONG.replace("PAUSE", "-1").replace("x[step]", "x[step - (step == 2350)]"))

    assert diff(one, other)[0] == 0
    status, output = diff(one, changed)
    assert status == 1
    assert "The runs part between steps" in output


def test_an_edit_without_effect_is_listed_as_text(record, plain, diff):
    status, output = diff(plain, record(TORCH + "bold = red = 0; [bold], [red]\n"))

    assert status == 0
    assert "[bold], [red]" in output


def test_runs_go_by_name_and_bad_ones_are_refused(record, plain, project, diff):
    (project.folder / ".nndoctor").symlink_to(plain.parent)

    assert project.nndoctor("diff", plain.name, str(plain)).returncode == 0
    assert diff(plain)[0] == 2
    for run, message in ((project.folder / "none", "does not exist"), (record("import torch"), "no training")):
        status, output = diff(plain, run)
        assert status == 2
        assert message in output
