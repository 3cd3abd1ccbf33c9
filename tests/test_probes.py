"""The replica and its probes, over every adapter."""

import math

import pytest
from forked import STACKS
from programs import KERAS_DATA, TORCH_DATA, TORCH_LOOP, TORCH_MLP, alarms, blamed, program

ON_EACH = [pytest.param(each, marks=pytest.mark.xdist_group(each)) for each in STACKS]
FIT = """
model = keras.Sequential([
    keras.Input((8,)),
    layers.Dense(16, activation="relu"),
    {layer}
    layers.Dense(3),
])
model.compile(keras.optimizers.Adam({rate}), keras.losses.SparseCategoricalCrossentropy(from_logits=True))
model.fit(x, y, batch_size=64, epochs=15, verbose=0)
"""
OWN_LAYER = {
    "torch": "class Own(nn.Module):\n    def forward(self, h):\n        return {}\n",
    "keras": "class Own(layers.Layer):\n    def call(self, h):\n        return {}\n",
}


def experiment(stack, *, rate=0.02, own=None):
    """`own` is what a layer of the user's makes of the hidden units `h`."""
    framework = stack.partition("-")[0]
    layer = OWN_LAYER[framework].format(own) if own else ""
    if framework == "keras":
        return program(KERAS_DATA, layer, FIT.format(layer="Own()," if own else "", rate=rate))
    model = TORCH_MLP.replace("nn.ReLU(),", "nn.ReLU(), Own(),") if own else TORCH_MLP
    return program(TORCH_DATA, "ops = torch\n", layer, model, TORCH_LOOP.replace("0.02", str(rate)))


def checked(runner, stack, source, seconds=30):
    """Long enough for a busy machine to get through every probe."""
    result = runner(stack).run(source, check=True, probe_seconds=seconds)
    assert result["report"]["outcome"] == "finished", result["errors"]
    return result["report"]


def probes(report, kind):
    return [each for each in report["probes"] if each["type"] == kind]


@pytest.mark.parametrize("stack", ON_EACH)
def test_a_trial_turns_a_suspicion_into_a_fault_and_gives_the_value(runner, stack):
    report = checked(runner, stack, experiment(stack, rate=2e-5))

    first = report["findings"][0]
    assert (alarms(report), first["level"]) == (["learning-rate-too-low"], "fault")
    assert 1e-3 < first["evidence"]["trial_rate"] < 3
    assert probes(report, "Replicated")[0]["loss"] == pytest.approx(math.log(3), abs=0.4)
    assert probes(report, "Mixing")[0]["share"] == 0
    assert [each["error"] < 1e-6 for each in probes(report, "GradientCheck")[0]["slopes"]] == [True] * 4


@pytest.mark.parametrize("stack", ON_EACH)
@pytest.mark.parametrize(("own", "direction"), [("ops.sqrt(h - 1)", "forward"), ("ops.sqrt(h - h)", "backward")])
def test_a_nan_is_traced_to_its_operation(runner, stack, own, direction):
    # A ReLU before it would stop the NaN on its way back.
    source = experiment(stack, own=own).replace('"relu"', "None").replace("nn.ReLU(),", "")

    report = checked(runner, stack, source, seconds=0)

    evidence = report["findings"][0]["evidence"]
    assert (blamed(report)[0], blamed(report)[1][:15]) == ("non-finite-operation", "return ops.sqrt")
    assert (evidence["operation"], evidence["direction"]) == ("sqrt", direction)


@pytest.mark.parametrize("stack", ON_EACH)
def test_the_first_operation_that_mixes_samples_is_named(runner, stack):
    report = checked(runner, stack, experiment(stack, own="ops.reshape(ops.swapaxes(h, 0, 1), (-1, 16))"))

    assert (blamed(report)[0], blamed(report)[1][:18]) == ("batch-mixing", "return ops.reshape")


SOUND_STEPS = {
    "a penalty summed in place, with dropout": """
        model.insert(2, nn.Dropout(0.2))
        def loss_of(x, y):
            total = torch.tensor(0.0)
            for each in model.parameters():
                total += 1e-4 * each.pow(2).sum()
            return total
    """,
    "a likelihood picked out by index": """
        def loss_of(x, y):
            return -model(x).log_softmax(1)[torch.arange(len(y)), y].mean()
    """,
}


@pytest.mark.xdist_group("torch")
@pytest.mark.parametrize("name", SOUND_STEPS)
def test_inline_loss_code_is_run_again_on_other_rows(runner, name):
    fitted = "F.cross_entropy(model(x[rows]), y[rows])"
    loss = f"{fitted} + loss_of(x, y)" if "penalty" in name else "loss_of(x[rows], y[rows])"

    report = checked(
        runner, "torch", program(TORCH_DATA, TORCH_MLP, SOUND_STEPS[name], TORCH_LOOP.replace(fitted, loss))
    )

    assert alarms(report) == []
    assert [(each["rows"], each["fitted"]) for each in probes(report, "TinyFit")][:2] == [(1, True), (10, True)]


@pytest.mark.xdist_group("torch")
def test_equal_inputs_with_different_labels_cannot_be_memorised(runner):
    source = program(TORCH_DATA, "x, y = x[torch.arange(256) % 5], torch.arange(256) % 3\n", TORCH_MLP, TORCH_LOOP)

    report = checked(runner, "torch", source)

    ten = probes(report, "TinyFit")[1]
    assert (ten["rows"], ten["stalled"], ten["conflicts"] >= 5) == (10, True, True)
    assert report["rules"]["cannot-fit-tiny-set"] == "fired"


@pytest.mark.xdist_group("torch")
def test_a_reshape_is_told_from_the_layer_that_then_combines_samples(runner):
    model = """
        class Reader(nn.Module):
            def __init__(self):
                super().__init__()
                self.lstm, self.head = nn.LSTM(2, 8), nn.Linear(8, 3)

            def forward(self, rows):
                return self.head(self.lstm(rows.view(4, -1, 2))[0][-1])

        model = Reader()
    """

    (mixing,) = probes(checked(runner, "torch", program(TORCH_DATA, model, TORCH_LOOP)), "Mixing")

    assert (mixing["scrambled_by"], mixing["operation"]) == ("view", "lstm")


@pytest.mark.xdist_group("torch")
def test_a_wrong_time_step_is_blamed_where_it_is_picked_even_on_the_line_of_the_loss(runner):
    model = "model, x = nn.ModuleList([nn.GRU(1, 8, batch_first=True), nn.Linear(8, 3)]), x[..., None]\n"
    loop = TORCH_LOOP.replace("    loss = ", "    states = model[0](x[rows])[0]\n    loss = ")

    report = checked(
        runner, "torch", program(TORCH_DATA, model, loop.replace("model(x[rows])", "model[1](states[:, 0])"))
    )

    assert blamed(report) == ("input-ignored", "loss = F.cross_entropy(model[1](states[:, 0]), y[rows])")
