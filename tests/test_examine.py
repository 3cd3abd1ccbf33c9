"""`examine`, and the pytest fixture."""

import json

import pytest
from forked import STACKS
from programs import KERAS_DATA, TORCH_DATA, program

TORCH = """
model = nn.Sequential(nn.Linear(8, 16), nn.BatchNorm1d(16), nn.Dropout(0.1), nn.ReLU(), nn.Linear(16, 3), nn.Softmax(1))
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
F.cross_entropy(model(x), y).backward()
optimizer.step()
model.eval()
options = {"loss": F.cross_entropy, "optimizer": optimizer}

def state():
    tensors = [*model.state_dict().values(), *(each.grad for each in model.parameters()), torch.get_rng_state(), x]
    return repr([[each.tolist() for each in tensors], optimizer.state_dict(), model.training, model[1].training])
"""
KERAS = """
stack = [layers.Dense(16), layers.BatchNormalization(), layers.Dropout(0.1), layers.ReLU()]
model = keras.Sequential([keras.Input((8,)), *stack, layers.Dense(3), layers.Softmax()])
model.compile(keras.optimizers.Adam(0.01), "sparse_categorical_crossentropy", metrics=["accuracy"])
model.train_on_batch(x, y)
options = {"loss": keras.losses.SparseCategoricalCrossentropy(from_logits=True)}

def state():
    variables = (*model.variables, *model.optimizer.variables, *model.metrics_variables)
    values = [each.numpy().tolist() for each in variables]
    return repr([values, model.loss, id(model.optimizer), id(model.train_function), np.random.get_state()[2]])
"""
EXAMINE = """
import json, nndoctor
before = state()
report = nndoctor.examine(model, (x, y), steps=30, probe_seconds=2, quiet=True, **options)
probed = [type(each).__name__ for each in report.probes]
print(json.dumps([report.alarms[0].rule, report.steps, probed[0], state() == before]))
"""


@pytest.mark.parametrize("stack", [pytest.param(each, marks=pytest.mark.xdist_group(each)) for each in STACKS])
def test_it_finds_the_fault_and_leaves_its_arguments_and_an_outer_watch_alone(runner, stack):
    parts = (
        (TORCH_DATA, TORCH, EXAMINE) if stack == "torch" else (KERAS_DATA, KERAS, EXAMINE, "model.fit(x, y, verbose=0)")
    )

    result = runner(stack).run(program(*parts))

    assert json.loads(result["output"] or "0") == ["activation-applied-twice", 30, "Replicated", True], result["errors"]
    assert result["report"]["steps"] == (1 if stack == "torch" else 8)


@pytest.mark.xdist_group("torch")
@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("examine(len, (x, y))", "must be PyTorch's or Keras's"),
        ("examine(model, (x, y))", "needs a `loss`"),
        ("examine(model, (x, y[:5]), loss=F.cross_entropy)", "the same number of rows"),
        ("examine(model, [], loss=F.cross_entropy)", "gave no batch"),
        ("examine(model, x, loss=F.cross_entropy)", "a pair of inputs and targets"),
    ],
)
def test_bad_arguments_are_named(runner, call, message):
    source = program(TORCH_DATA, f"from nndoctor import examine\nmodel = nn.Linear(8, 3)\n{call}")

    assert message in runner("torch").run(source, watched=False)["errors"].splitlines()[-1]


def test_the_fixture_passes_a_sound_model_and_fails_a_broken_one(project):
    tests = """
        def test_sound(assert_learns):
            assert_learns(nn.Linear(8, 3), (x, y), loss=F.cross_entropy, steps=1000, probe_seconds=1)

        def test_broken(assert_learns):
            assert_learns(nn.Linear(8, 3), (x, y), loss=F.nll_loss, steps=20, probe_seconds=0.5)
    """
    project.write(TORCH_DATA, tests, name="test_model.py")

    output = project.python("-m", "pytest", "test_model.py").stdout

    assert "1 failed, 1 passed" in output
    assert "FAULT  missing-output-activation" in output
