"""`nndoctor.compare`. Programs assert for themselves, in a fork that has the frameworks."""

import numpy as np
import pytest
from programs import program

import nndoctor
from nndoctor.errors import NndoctorError

TORCH = """
import copy, random
import numpy as np, pytest, torch
import torch.nn.functional as F
from torch import nn
from nndoctor import compare
from nndoctor.errors import NndoctorError

torch.manual_seed(0)
rng = np.random.default_rng(0)

def agree(*args, **options):
    result = compare(*args, **options)
    assert result and result.went_backward, result
    return result

def differ(layer, direction, *args, **options):
    result = compare(*args, **options)
    assert not result and (result.layer, result.direction) == (layer, direction), result
    return str(result)

class Net(nn.Module):
    def __init__(self, forward, **layers):
        super().__init__()
        self.run = forward
        for name, layer in layers.items():
            setattr(self, name, layer)
    def forward(self, x):
        return self.run(self, x)
"""

KERAS = """
import keras
from keras import layers, ops

keras.utils.set_random_seed(0)

def stack(shape, *parts, dtype="float32"):
    model = keras.Sequential([keras.Input(shape, dtype=dtype), *parts])
    model.set_weights([each + rng.uniform(0, 0.2, each.shape) for each in model.get_weights()])
    return model
"""

# Every kernel is square, so no shape tells how to read them.
TEN_LAYERS = """
x, y = rng.normal(size=(5, 6)), rng.normal(size=(5, 6))
weights = [(rng.normal(size=(6, 6)) / 2, rng.normal(size=6) / 4) for _ in range(10)]
model = nn.Sequential(*(each for _ in range(10) for each in (nn.Linear(6, 6), nn.Tanh())))
loss = lambda out: F.mse_loss(out, torch.tensor(y).float())

def network(error=None, turned=False):
    def run(x):
        values = [x]
        for number, (w, b) in enumerate(weights, 1):
            planted = error if number == 7 else None
            z = values[-1] @ (w.T if planted == "transposed" else w) + (0 if planted == "no bias" else b)
            values.append(z if planted == "no activation" else np.tanh(z))
        grad, found = 2 * (values[-1] - y) / y.size, {}
        for number in range(10, 0, -1):
            planted = error if number == 7 else None
            (w, b), out = weights[number - 1], values[number]
            dz = grad * (1 - (out if planted == "slope" else out**2))
            dw, db = values[number - 1].T @ dz, dz.mean(0) if planted == "bias gradient" else dz.sum(0)
            found[f"layer {number}"] = {
                "output": out, "grad": grad,
                "weights": (w.T if turned else w, b), "weight_grads": (dw.T if turned else dw, db),
            }
            grad = dz @ (w if planted == "passed back" else w.T)
        return dict(reversed(found.items())) | {"loss": ((values[-1] - y) ** 2).mean()}
    return run
"""


@pytest.fixture
def check(runner):
    def run(*parts, stack="torch"):
        source = program(TORCH, KERAS if stack != "torch" else "", *parts, "\nprint('done')\n")
        result = runner(stack).run(source, watched=False)
        assert result["output"].endswith("done\n"), result["errors"]

    return run


def test_a_sound_numpy_network_agrees(check):
    check(
        TEN_LAYERS,
        """
        agree(network(), model, x, loss=loss)
        agree(model, network(turned=True), x)
        assert "1e-09" in str(agree(network(), model.double(), x))
        differ("loss", "forward", network(), model, x, loss=lambda out: 2 * loss(out))
        """,
    )


@pytest.mark.parametrize("error", ["transposed", "no bias", "no activation"])
def test_a_forward_error_in_layer_7(check, error):
    check(TEN_LAYERS, f"differ('layer 7', 'forward', network({error!r}), model, x, loss=loss)")


@pytest.mark.parametrize("error", ["slope", "passed back", "bias gradient"])
def test_a_backward_error_in_layer_7(check, error):
    check(
        TEN_LAYERS,
        f"""
        differ("layer 7", "backward", network({error!r}), model, x, loss=loss)
        assert compare(model, network({error!r}, turned=True), x).layers[1] == "layer 7"
        """,
    )


def test_values_worked_out_by_hand(check):
    check("""
        model = nn.Sequential(nn.Linear(2, 2), nn.Sigmoid(), nn.Linear(2, 2), nn.Sigmoid())
        loss = lambda out: ((out - torch.tensor([0.01, 0.99])) ** 2).sum() / 2
        paper = {
            "hidden": {"output": [0.593, 0.597], "weights": ([[0.15, 0.2], [0.25, 0.3]], [0.35, 0.35])},
            "out": {
                "output": [0.751, 0.773], "weights": ([[0.4, 0.45], [0.5, 0.55]], [0.6, 0.6]),
                "grad": [0.741, -0.217], "weight_grads": ([[0.082, 0.083], [-0.023, -0.023]], [0.138, -0.038]),
            },
            "loss": 0.298,
        }
        agree(paper, model, [0.05, 0.1], loss=loss)
        paper["out"]["output"][1] = 0.778
        differ("out", "forward", paper, model, [0.05, 0.1])
    """)


def test_two_torch_models(check):
    check("""
        x = rng.normal(size=(4, 3, 5))
        parts = lambda: dict(one=nn.Linear(5, 5), two=nn.Linear(5, 2), unused=nn.Linear(9, 9))
        plain = nn.Sequential(nn.Linear(5, 5), nn.ReLU(inplace=True), nn.Dropout(), nn.Linear(5, 2))
        agree(plain, Net(lambda m, x: m.two(F.relu(m.one(x), inplace=True)), **parts()), x)
        differ("1", "forward", plain, Net(lambda m, x: m.two(m.one(x).tanh()), **parts()), x)
        differ("1", "forward", plain, Net(lambda m, x: m.two(m.one(x)), **parts()), x)
        cut = compare(plain, Net(lambda m, x: m.two(m.one(x).relu().detach()), **parts()), x)
        assert cut.direction == "backward" and "code before two to two" in str(cut), cut
        assert "weights differ" in differ("0", "forward", plain, Net(lambda m, x: m.two(m.one(x)), **parts()), x,
                                          copy_weights=False)
        assert compare(plain, nn.Sequential(*plain, nn.Softmax(-1)), x).layers == (None, "4")
        wider = compare(plain, nn.Sequential(nn.Linear(5, 5), nn.ReLU(), nn.Linear(5, 7), nn.Linear(7, 2)), x)
        assert (wider.paired, wider.layers) == (False, ("3", "2")), wider
        block = lambda: nn.TransformerEncoderLayer(4, 2, 8, batch_first=True)
        agree(block(), block(), rng.normal(size=(2, 3, 4)))
    """)


def test_torch_arguments_are_untouched(check):
    check("""
        make = lambda: Net(lambda m, x: m.rnn(m.body(x.relu_()) + 0 * torch.rand(1) * random.random())[0],
                           body=nn.Sequential(nn.Linear(4, 4), nn.BatchNorm1d(4), nn.Dropout()), rnn=nn.LSTM(4, 3))
        a, b, x = make(), make(), torch.randn(6, 4)
        a(x.clone()).sum().backward()
        b.body[0].requires_grad_(False).eval()
        def state():
            tensors = [x, torch.get_rng_state(), *a.state_dict().values(), *b.state_dict().values()]
            tensors += b.rnn._flat_weights
            return ([each.tolist() for each in tensors], random.getstate(),
                    [(each.requires_grad, str(each.grad)) for model in (a, b) for each in model.parameters()],
                    [(each.training, len(each._forward_hooks)) for model in (a, b) for each in model.modules()])
        before = state()
        agree(a, b, x, batch_statistics=True)
        assert state() == before
    """)


def test_bad_input_to_a_model(check):
    check("""
        model, x = nn.Linear(3, 2), np.ones((4, 3))
        for message, args, options in [
            ("a failed on these inputs", (model, model, np.ones((4, 5))), {}),
            ("an input must be an array", (model, model), {}),
            ("one number", (model, model, x), {"loss": lambda out: out}),
            ("must be a function", (model, model, x), {"loss": "mse"}),
            ("lazy", (model, nn.LazyLinear(2), x), {}),
            ("pass `loss=`", (model, {"y": {"output": model(torch.ones(4, 3)), "weight_grads": x[:2]}}, x), {}),
        ]:
            with pytest.raises(NndoctorError, match=message):
                compare(*args, **options)
    """)


@pytest.mark.parametrize("stack", ["keras-tensorflow", "keras-jax", "keras-torch"])
def test_a_keras_convolutional_network_against_torch(check, stack):
    check(
        """
        x = rng.normal(size=(3, 6, 6, 2))
        ours = stack((6, 6, 2), layers.Conv2D(4, 3, activation="relu"), layers.BatchNormalization(name="norm"),
                     layers.Flatten(), layers.Dropout(0.5), layers.Dense(5, "tanh"), layers.Dense(5, "softmax"))
        theirs = lambda eps: nn.Sequential(nn.Conv2d(2, 4, 3), nn.ReLU(True), nn.BatchNorm2d(4, eps), nn.Flatten(),
                                           nn.Linear(64, 5), nn.Tanh(), nn.Linear(5, 5), nn.Softmax(1))
        state = lambda: ([ops.convert_to_numpy(each).tolist() for each in ours.variables], random.getstate(),
                         [sorted(vars(each)) for each in ours.layers], ops.convert_to_numpy(ours(x)).tolist())
        ours(x)
        before = state()
        assert "reordered" in str(agree(ours, theirs(1e-3), x, loss=lambda out: ops.sum(out[:, 0])))
        assert "`epsilon` is 1e-05 in a and 0.001 in b" in differ("2", "forward", theirs(1e-5), ours, x)
        assert state() == before
        """,
        stack=stack,
    )


def test_keras_layers_against_torch(check):
    check(
        """
        tokens, x = rng.integers(9, size=(3, 5)), rng.normal(size=(3, 5, 4))
        def both_ways(ours, theirs, inputs, **options):
            agree(ours, theirs, inputs, **options)
            agree(theirs, ours, inputs, **options)
        for name in ("LSTM", "GRU"):
            ours = stack((5,), layers.Embedding(9, 4), getattr(layers, name)(4),
                         layers.LayerNormalization(epsilon=1e-5), dtype="int32")
            theirs = Net(lambda m, x: m.norm(m.rnn(m.table(x))[0][:, -1]),
                         table=nn.Embedding(9, 4), rnn=getattr(nn, name)(4, 4, batch_first=True), norm=nn.LayerNorm(4))
            both_ways(ours, theirs, tokens)
        both_ways(stack((5, 4), layers.Bidirectional(layers.GRU(3, return_sequences=True))),
                  nn.GRU(4, 3, batch_first=True, bidirectional=True), x)
        given = keras.Input((5, 4))
        both_ways(keras.Model(given, layers.MultiHeadAttention(2, 2)(given, given) + given),
                  Net(lambda m, x: m.heads(x, x, x)[0] + x, heads=nn.MultiheadAttention(4, 2, batch_first=True)), x)
        both_ways(stack((3, 3, 3), layers.DepthwiseConv2D(2), layers.Conv2D(3, 1), layers.Flatten(),
                        layers.BatchNormalization(epsilon=1e-5), layers.Dense(2)),
                  nn.Sequential(nn.Conv2d(3, 3, 2, groups=3), nn.Conv2d(3, 3, 1), nn.Flatten(), nn.BatchNorm1d(12),
                                nn.Linear(12, 2)), rng.normal(size=(8, 3, 3, 3)), batch_statistics=True)
        differ("dense", "forward", stack((5, 4), layers.Dense(4, "relu", name="dense"), layers.Dense(2)),
               nn.Sequential(nn.Linear(4, 4), nn.GELU(), nn.Linear(4, 2)), x)
        with pytest.raises(NndoctorError, match="no weights yet"):
            compare(keras.Sequential([layers.Dense(2)]), theirs, x)
        """,
        TEN_LAYERS,
        """
        ours = stack((6,), *(layers.Dense(6, "tanh") for _ in weights))
        differ("layer 7", "backward", network("passed back"), ours, x)
        """,
        stack="keras-torch",
    )


def test_two_sets_of_values_and_names_stay_text():
    values = np.random.default_rng(0).normal(size=(3, 4))

    assert nndoctor.compare([values, values * 2], [values.T, values.T * 2])
    assert not nndoctor.compare([values * np.nan], [values * np.nan])
    result = nndoctor.compare({"one": values, "\x1b[2J": values * 2}, [values, values * 3])
    assert result.layers == ("\x1b[2J", "layer 2")
    assert "b has 1.5 times" in str(result)
    assert "\x1b" not in str(result)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("model.pt", "must be a PyTorch or Keras model"),
        ({}, "no values"),
        ({"one": "text"}, "array of numbers"),
        ({"one": [[1], [1, 2]]}, "array of numbers"),
        ({"one": {"out": 1}}, "needs the key 'output'"),
        ({"one": {"output": [1, 2], "grad": [1, 2, 3]}}, "not its input"),
        (lambda x: None, "array of numbers"),
    ],
)
def test_bad_values(given, message):
    with pytest.raises(NndoctorError, match=message):
        nndoctor.compare(given, {"one": [1, 2]}, [1.0])
