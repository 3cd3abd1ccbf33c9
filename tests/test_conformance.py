"""One suite over every adapter: the same experiment must give the same evidence and the same diagnosis."""

import math

import pytest
from forked import STACKS
from programs import alarms, blamed, program

from nndoctor.evidence.reader import RunReader, find_run
from nndoctor.evidence.records import Evaluation, Inputs, Optimizer, Parameter, Rate
from nndoctor.evidence.run import Run

pytestmark = pytest.mark.parametrize(
    "stack", [pytest.param(each, marks=pytest.mark.xdist_group(each)) for each in STACKS]
)

DATA = """
import numpy as np
random = np.random.default_rng(0)
x = random.normal(size=({rows}, 8)).astype("float32")
truth = random.normal(size=(8, 3))
y = (x @ truth).argmax(1)
fresh = random.normal(size=(200, 8)).astype("float32")
answers = (fresh @ truth).argmax(1)
{change}
scored = {held_out}
"""
TORCH = """
import torch
from torch import nn
torch.manual_seed(0)
x, y, x_scored, y_scored = map(torch.tensor, (x, y, *scored))
for fold in range({folds}):
    model = nn.Sequential(
        nn.Linear(8, 16),  # first
        nn.ReLU(),
        nn.Linear(16, 3), {head}  # last
    )
    optimizer = torch.optim.SGD(model.parameters(), lr={rate})  # optimizer
    for epoch in range({epochs}):
        for inputs, labels in zip(x.split(32), y.split(32)):
            loss = nn.functional.cross_entropy(model(inputs), labels)  # fed
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            print(loss.item())
        with torch.no_grad():
            accuracy = (model(x_scored).argmax(1) == y_scored).float().mean()
"""
KERAS = """
import keras
keras.utils.set_random_seed(0)
for fold in range({folds}):
    model = keras.Sequential([
        keras.Input((8,)),
        keras.layers.Dense(16, activation="relu"),  # first
        keras.layers.Dense(3), {head}  # last
    ])
    optimizer = keras.optimizers.SGD({rate})  # optimizer
    model.compile(optimizer, keras.losses.SparseCategoricalCrossentropy(from_logits=True), metrics=["accuracy"])
    history = model.fit(x, y, epochs={epochs}, shuffle=False, validation_data=scored, verbose=0)  # fed
    print(*history.history["loss"], sep="\\n")
"""


def experiment(stack, *, rows=128, epochs=10, folds=1, rate=0.3, softmax=False, change="", held_out="fresh, answers"):
    template, head = (TORCH, "nn.Softmax(1)") if stack == "torch" else (KERAS, "keras.layers.Softmax()")
    settings = {"rows": rows, "epochs": epochs, "folds": folds, "rate": rate, "change": change, "held_out": held_out}
    return program(DATA, template).format(head=head if softmax else "", **settings)


def test_a_healthy_run_is_quiet_and_its_evidence_is_right(stack, runner, tmp_path):
    result, run = recorded(runner, stack, tmp_path, experiment(stack))

    assert (alarms(result["report"]), result["report"]["gaps"]) == ([], [])
    assert (run.steps, run.evaluations) == (40, 10)
    (training,) = run.trainings
    printed = list(map(float, result["output"].split()))
    assert training.curve.values.reshape(len(printed), -1).mean(1) == pytest.approx(printed, rel=1e-4)
    (term,) = training.terms
    assert (term[0].kind, term[0].expects, term[0].encoding, term[0].classes) == ("categorical", "logits", "indices", 3)
    assert (term[0].head, term[0].head_complete) == ((), True)
    assert term[0].fit.error == pytest.approx(training.curve.values[0], rel=1e-4)
    assert term[0].fit.uninformed_error == math.log(3)
    assert term[0].output_sites[0].text.endswith("# last")
    assert [site.text.rpartition("# ")[2] for site in run.all(Inputs)[0].sites] == ["fed", "first"]
    assert sorted(math.prod(each.shape) for each in run.parameters.values()) == [3, 16, 48, 128]
    assert training.reached == run.moved.keys() == {each.id for each in run.all(Parameter)}
    (optimizer,) = run.all(Optimizer)
    assert (optimizer.kind, optimizer.rate) == ("SGD", pytest.approx(0.3))
    assert optimizer.site.text.endswith("# optimizer")
    assert run.all(Evaluation)[-1].accuracy > 0.8


@pytest.mark.parametrize(
    ("fault", "rule", "line"),
    [
        ({"softmax": True}, "activation-applied-twice", "# last"),
        (
            {"change": "x, fresh = (300 * x).astype('float32'), 300 * fresh"},
            "inputs-not-scaled",
            "300 * fresh",
        ),
        ({"change": "x[100, 5] = np.nan"}, "non-finite-data", "np.nan"),
        ({"rate": 0.0}, "weights-never-updated", "# optimizer"),
    ],
)
def test_a_fault_is_the_only_finding_and_has_its_line(stack, diagnose, fault, rule, line):
    report = diagnose(experiment(stack, **fault), stack=stack)

    assert alarms(report) == [rule]
    assert blamed(report)[1].endswith(line)
    if rule == "non-finite-data":
        assert report["findings"][0]["evidence"] == {"field": "x", "row": 100, "column": 5, "value": "nan"}
        assert report["findings"][0]["step"] == 4


def test_four_rows_and_ten_steps_are_enough(stack, diagnose):
    healthy = diagnose(experiment(stack, rows=4), stack=stack)
    faulty = diagnose(experiment(stack, rows=4, softmax=True), stack=stack)

    assert (healthy["steps"], alarms(healthy)) == (10, [])
    assert alarms(faulty) == ["activation-applied-twice"]
    assert healthy["rules"]["loss-flat"] == "not checked"


def test_one_mistake_in_several_models_is_one_finding(stack, diagnose):
    report = diagnose(experiment(stack, folds=3, epochs=2, softmax=True), stack=stack)

    assert (report["steps"], alarms(report)) == (24, ["activation-applied-twice"])


def test_a_label_past_the_last_class_is_named_even_where_it_crashes(stack, runner):
    report = runner(stack).run(experiment(stack, change="y, answers = y + 1, answers + 1"))["report"]

    assert alarms(report) == ["labels-out-of-range"]


def recorded(runner, stack, folder, source):
    result = runner(stack).run(source, keep=folder)
    reader = RunReader(find_run(None, folder))
    reader.refresh()
    return result, Run([record for records in reader.records.values() for record in records], finished=True)


def test_layers_weights_rates_and_batches_are_measured_alike(stack, runner, tmp_path):
    _, run = recorded(runner, stack, tmp_path, experiment(stack, held_out="x[96:] * 1, y[96:]"))
    (training,) = run.trainings

    hidden, last = training.layers[0].layers
    assert (hidden.fan_in, hidden.units, hidden.activation, hidden.hidden, hidden.depth) == (8, 16, "relu", True, 1)
    assert (last.fan_in, last.units, last.activation, last.hidden, last.straight) == (16, 3, None, False, False)
    assert (hidden.sites[0].text[-7:], hidden.dead, hidden.distinct) == ("# first", 0, 1)
    first, second = training.dynamics.samples[:2]
    assert [each.parameter for each in first.matrices] == [hidden.parameter, last.parameter]
    # Plain descent moves each matrix by the rate times its gradient.
    changes = [each.change for each in second.matrices]
    assert changes == pytest.approx([0.3 * each.gradient for each in first.matrices], rel=1e-3)
    assert [each.rate for each in run.all(Rate)] == pytest.approx([0.3] * len(run.all(Rate)))
    batches = training.batches
    assert (batches.distinct, batches.distinct_rows, batches.repeats, batches.complete) == (4, 128, 0, True)
    evaluation = next(each for each in reversed(run.all(Evaluation)) if each.feed)
    assert (evaluation.feed.rows, evaluation.feed.overlap, evaluation.feed.coverage) == (32, 1, 0.25)
    assert sum(count for _, count in evaluation.answers.labels) == 32


@pytest.mark.parametrize(
    ("fault", "rule"),
    [
        ({"rate": 40.0}, "learning-rate-too-high"),
        ({"rate": 1e-5}, "learning-rate-too-low"),
        ({"held_out": "fresh * 100, answers"}, "eval-preprocessing-differs"),
        ({"held_out": "fresh, (answers + 1) % 3"}, "eval-classes-differ"),
        (
            {"change": "fresh[:50], answers[:50] = x[:50], y[:50]"},
            "train-eval-overlap",
        ),
        ({"change": "x[:, 2], fresh[:, 2] = y, answers"}, "target-leaks-into-inputs"),
    ],
)
def test_faults_of_rates_and_splits_are_the_only_finding(stack, diagnose, fault, rule):
    assert alarms(diagnose(experiment(stack, **fault), stack=stack)) == [rule]
