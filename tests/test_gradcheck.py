"""`gradcheck`, on a ten-layer network written in NumPy."""

import numpy as np
import pytest

import nndoctor
from nndoctor.errors import NndoctorError

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.normal(size=(2, 20, 6))
LAYERS = {
    f"layer {at}": {"W": np.float32(RANDOM.normal(size=(6, 6)) / 2), "b": np.zeros(6, np.float32)}
    for at in range(1, 11)
}


def forward(layers):
    values = [X]
    for layer in layers.values():
        values.append(np.tanh(values[-1] @ layer["W"] + layer["b"]))
    return values


def loss(layers):
    return ((forward(layers)[-1] - Y) ** 2).mean()


def backward(layers, wrong_at=None):
    values, gradients = forward(layers), {}
    incoming = 2 * (values[-1] - Y) / Y.size
    for at in range(10, 0, -1):
        incoming = incoming * (1 - values[at] ** (1 if at == wrong_at else 2))
        gradients[f"layer {at}"] = {"W": values[at - 1].T @ incoming, "b": incoming.sum(0)}
        incoming = incoming @ layers[f"layer {at}"]["W"].T
    return gradients


def test_right_gradients_pass_and_the_parameters_stay():
    before = repr(LAYERS)

    assert nndoctor.gradcheck(loss, LAYERS, backward)
    assert repr(LAYERS) == before


def test_the_layer_with_the_wrong_derivative_is_named():
    report = nndoctor.gradcheck(loss, LAYERS, backward(LAYERS, wrong_at=7))

    assert not report
    assert report.first_wrong.path[0] == "layer 7"
    assert "first wrong gradient is that of parameters['layer 7']" in str(report)


def test_kinks_and_dropout_raise_no_alarm():
    def kept():
        return np.random.rand(3) > 0.3

    np.random.seed(1)
    weights = np.array([0.0, 1.0, -2.0])

    assert nndoctor.gradcheck(lambda w: (np.maximum(w, 0) * kept()).sum(), weights, lambda w: (w > 0) * kept())


@pytest.mark.parametrize(
    ("function", "gradients", "message"),
    [
        (np.sum, np.ones(2), "has shape"),
        (np.sum, {"w": np.ones(3)}, "no gradient for"),
        (np.square, np.ones(3), "one number"),
        (lambda w: np.float32(w.sum()), np.ones(3), "float64"),
        (lambda w: 1.0, np.ones(3), "does not change with its argument"),
        (lambda w: np.random.default_rng().random(), np.ones(3), "repeatable"),
    ],
)
def test_bad_arguments_are_named(function, gradients, message):
    with pytest.raises(NndoctorError, match=message):
        nndoctor.gradcheck(function, np.ones(3), gradients)
