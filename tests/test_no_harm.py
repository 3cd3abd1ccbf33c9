"""Watching changes nothing: each program runs with and without us, and must print the very same."""

import pytest
from programs import KERAS_DATA, TORCH_DATA, TORCH_LOOP, TORCH_MLP, alarms, program

DIGEST = """
import hashlib, pickle, random
import numpy as np

def show(name, arrays):
    print(name, hashlib.sha256(b"".join(np.asarray(each).tobytes() for each in arrays)).hexdigest())

random.seed(0)
np.random.seed(0)
"""
TORCH_STATE = """
show("weights", [each.float() for each in model.state_dict().values()])
show("gradients", [each.grad for each in model.parameters() if each.grad is not None])
show("optimizer", [each for state in optimizer.state.values() for each in state.values() if torch.is_tensor(each)])
show("random", [torch.get_rng_state(), np.random.get_state()[1], random.random(), np.random.rand()])
"""
NOISY_MODEL = """
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(8, 16), nn.BatchNorm1d(16), nn.ReLU(inplace=True), nn.Dropout(0.2))
        self.head = nn.Linear(16, 3)
        self.calls, self.history, self.seen = 0, [], torch.zeros(())
        self.streams = torch.Generator().manual_seed(0)
        self.numpy_stream = np.random.default_rng(0)

    def forward(self, x):
        self.calls += 1
        self.history.append(random.random() + np.random.rand() + self.numpy_stream.random())
        self.seen += torch.rand((), generator=self.streams)
        print("call", self.calls, len(self.history), self.seen)
        return self.head(self.body(x + 0.01 * self.history[-1])) + (x[:, :1] + 50).log() * 0

model = Net()
"""
TORCH_PROGRAMS = {
    "dropout, batch norm, loader workers": NOISY_MODEL
    + """
from torch.utils.data import DataLoader, TensorDataset
optimizer = torch.optim.AdamW(model.parameters(), lr=0.01)
for epoch in range(4):
    model.train()
    for inputs, labels in DataLoader(TensorDataset(x, y), 32, shuffle=True, num_workers=epoch % 2):
        optimizer.zero_grad()
        F.cross_entropy(model(inputs), labels).backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        print((model(x).argmax(1) == y).sum())
""",
    "a replay after a NaN": NOISY_MODEL
    + """
optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)
for step in range(40):
    optimizer.zero_grad()
    inputs = x.clone()
    inputs[0, 0] = -60 if step == 27 else 0
    loss = F.cross_entropy(model(inputs), y)
    loss.backward()
    if loss.isfinite():
        optimizer.step()
""",
    "the transformer fast path": """
layer = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)
model = nn.TransformerEncoder(layer, 2)
frozen = nn.TransformerEncoder(layer, 1).eval().requires_grad_(False)
optimizer = torch.optim.Adam(model.parameters())
sequences, padding = x.view(32, 8, 8), torch.arange(8) >= torch.randint(2, 9, (32, 1))
for step in range(8):
    model.train()
    optimizer.zero_grad()
    F.mse_loss(model(frozen(sequences, src_key_padding_mask=padding)), sequences).backward()
    optimizer.step()
    model.eval()
    with torch.no_grad():
        show("evaluation", [model(sequences, src_key_padding_mask=padding)])
        show("direct", [model.forward(sequences, src_key_padding_mask=padding)])
""",
    "an argument that torch does not pass to modes": TORCH_MLP
    + TORCH_LOOP.replace(
        "F.cross_entropy(model(x[rows]), y[rows])", "F.l1_loss(model(x), x[:, :3], weight=x[:, 3:6].abs())"
    ),
    "the program's own modes": TORCH_MLP
    + """
class Counting(torch.overrides.TorchFunctionMode):
    count = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        self.count += function is F.linear
        return function(*args, **(kwargs or {}))

optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
for step in range(6):
    with torch.device("cpu"), Counting() as mode:
        scores = model(x)
    optimizer.zero_grad()
    F.cross_entropy(scores, y).backward()
    optimizer.step()
    print(mode.count)
""",
    "warnings": """
model = nn.Sequential(nn.Linear(8, 1), nn.Softmax())
"""
    + TORCH_LOOP.replace("F.cross_entropy(model(x[rows]), y[rows])", "F.mse_loss(model(x), x[:, 0])"),
    "checkpointing, autocast and a scaler": TORCH_MLP
    + """
from torch.utils.checkpoint import checkpoint
optimizer, scaler = torch.optim.Adam(model.parameters(), fused=True), torch.amp.GradScaler("cpu", 2.0**24)
for step in range(20):
    optimizer.zero_grad()
    with torch.autocast("cpu", torch.float16):
        loss = F.cross_entropy(checkpoint(model[1:], model[0](x), use_reentrant=step % 2 == 0), y)
    scaler.scale(loss).backward()
    scaler.step(optimizer)
    scaler.update()
""",
    "scripted and lazy modules, and freeing a model": """
import weakref
model = nn.Sequential(torch.jit.script(nn.Linear(8, 16)), nn.ReLU(), nn.LazyLinear(3))
model[1].unused = nn.LazyLinear(2)
earlier = nn.Linear(8, 3)
earlier(x)
alive = weakref.ref(earlier)
del earlier
print(alive())
"""
    + TORCH_LOOP
    + "del model[1].unused\n",
    "compiled models": TORCH_MLP
    + """
graphs = []
plain, model = model, torch.compile(model, backend=lambda graph, _: graphs.append(graph) or graph, fullgraph=True)
"""
    + TORCH_LOOP
    + "print(len(graphs))\n",
    "compiled functions": TORCH_MLP
    + """
graphs = []
entropy = torch.compile(lambda a, b: F.cross_entropy(a, b), backend=lambda graph, _: graphs.append(graph) or graph)
"""
    + TORCH_LOOP.replace("F.cross_entropy", "entropy")
    + "print(len(graphs))\n",
    "schedulers, clipping, snapshots and a generator of parameters": TORCH_MLP
    + """
import io
from sklearn.metrics import f1_score
optimizer = torch.optim.Adam(model.parameters(), lr=0.02)
phases = [torch.optim.lr_scheduler.LinearLR(optimizer), torch.optim.lr_scheduler.ExponentialLR(optimizer, 0.99)]
scheduler = torch.optim.lr_scheduler.SequentialLR(optimizer, phases, [5])
for step in range(40):
    optimizer.zero_grad()
    F.cross_entropy(model(x), y).backward()
    print(nn.utils.clip_grad_norm_(model.parameters(), 0.1))
    optimizer.step()
    scheduler.step()
    print(f1_score(y, model(x).argmax(1), average="macro"))
saved = io.BytesIO()
torch.save([model.state_dict(), optimizer.state_dict(), scheduler.state_dict()], saved)
print(b"nndoctor" in saved.getvalue(), len(saved.getvalue()))
torch.__future__.set_swap_module_params_on_conversion(True)
model.load_state_dict(model.state_dict())
""",
    "looking through variables frees what the program lets go": TORCH_MLP
    + """
import weakref

def train():
    early = torch.ones(3)
    alive, kept = weakref.ref(early), []
    for step in range(30):
        optimizer.zero_grad()
        F.cross_entropy(model(x), y).backward()
        optimizer.step()
        kept = [*kept[-8:], torch.ones(1 << 20)]
    del early
    print(alive())

optimizer = torch.optim.Adam(model.parameters(), lr=0.02)
train()
""",
    "saving, copying, tracing and swapping": TORCH_MLP
    + TORCH_LOOP
    + """
import copy, io
from sklearn.metrics import accuracy_score
saved = io.BytesIO()
torch.save(copy.deepcopy(model), saved)
print(b"nndoctor" in saved.getvalue() + pickle.dumps(accuracy_score), len(saved.getvalue()))
print(torch.fx.symbolic_trace(model).code, torch.vmap(model)(x).sum(), model[0].weight.untyped_storage().resizable())
torch.__future__.set_swap_module_params_on_conversion(True)
del loss
model.double()
""",
}

KERAS_MODEL = """
class Noting(layers.Layer):
    def __init__(self):
        super().__init__()
        self.calls = 0

    def call(self, x):
        self.calls += 1
        print("call", self.calls, random.random())
        return x

model = keras.Sequential(
    [keras.Input((8,)), layers.Dense(16), layers.BatchNormalization(), Noting(), layers.Dropout(0.2), layers.Dense(3)]
)
loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
"""
KERAS_STATE = """
for name, variables in (("weights", model.variables), ("optimizer", model.optimizer.variables)):
    show(name, [each.numpy() for each in variables])
show("random", [np.random.get_state()[1], random.random(), np.random.rand()])
if keras.backend.backend() == "torch":
    import torch
    show("torch", [torch.get_rng_state()])
if keras.backend.backend() == "tensorflow":
    import tensorflow as tf
    show("tensorflow", [tf.random.uniform([4])])
"""
KERAS_PROGRAMS = {
    "shuffled arrays": """
        model.compile("adam", loss, metrics=["accuracy"])
        print(model.fit(x, y, epochs=3, batch_size=48, validation_split=0.2, verbose=0).history)
        print(b"nndoctor" in pickle.dumps(model))
    """,
    "a generator, then single batches": """
        def batches():
            for rows in np.random.default_rng(0).integers(256, size=(20, 16)):
                yield x[rows], y[rows]

        model.compile("rmsprop", lambda truth, scores: loss(truth, scores))
        model.fit(batches(), epochs=2, steps_per_epoch=8, verbose=0, shuffle=False)
        print([float(model.train_on_batch(*batch)) for batch in batches()])
    """,
    "a schedule, and evaluation from a generator": """
        def batches():
            for rows in np.random.default_rng(0).integers(256, size=(6, 16)):
                yield x[rows], y[rows]

        model.compile(keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(0.01, 16)), loss)
        model.fit(x, y, epochs=2, verbose=0)
        print(model.evaluate(batches(), verbose=0), model.test_on_batch(x, y))
    """,
    "several steps in one execution": """
        model.compile("adam", loss, steps_per_execution=3)
        print(model.fit(x, y, epochs=2, verbose=0).history, int(model.optimizer.iterations.numpy()))
    """,
}


def assert_same(runner, source):
    plain, watched = runner.run(source, watched=False), runner.run(source)
    assert "weights" in plain["output"], plain["errors"]
    assert watched["output"] == plain["output"], watched["errors"]
    assert watched["report"]["steps"] > 0
    return plain, watched


@pytest.mark.xdist_group("torch")
@pytest.mark.parametrize("name", TORCH_PROGRAMS)
def test_pytorch_is_bit_identical(runner, name):
    plain, watched = assert_same(runner("torch"), program(DIGEST, TORCH_DATA, TORCH_PROGRAMS[name], TORCH_STATE))

    assert watched["errors"] == plain["errors"]
    assert name == "warnings" or "fault" not in [finding["level"] for finding in watched["report"]["findings"]]


@pytest.mark.parametrize("name", KERAS_PROGRAMS)
@pytest.mark.parametrize(
    "stack",
    [
        pytest.param(f"keras-{each}", marks=pytest.mark.xdist_group(f"keras-{each}"))
        for each in ("tensorflow", "jax", "torch")
    ],
)
def test_keras_is_bit_identical(runner, stack, name):
    _, watched = assert_same(runner(stack), program(DIGEST, KERAS_DATA, KERAS_MODEL, KERAS_PROGRAMS[name], KERAS_STATE))

    # TensorFlow reads a generator in a thread of its own, so this model's draws from `random` cannot be rewound.
    refused = stack == "keras-tensorflow" and name.startswith("a generator")
    assert watched["report"]["rules"]["activation-applied-twice"] == ("not checked" if refused else "passed")
    assert len(watched["report"]["gaps"]) == refused


@pytest.mark.xdist_group("keras-tensorflow")
def test_tensorflow_s_own_random_operations_and_variables_are_left_alone(runner):
    source = """
        import tensorflow as tf
        calls = tf.Variable(0)

        class Net(keras.Model):
            def __init__(self, counts):
                super().__init__()
                self.counts, self.dense = counts, layers.Dense(3, activation="softmax")

            def call(self, x):
                if self.counts:
                    calls.assign_add(1)
                return self.dense(x + tf.random.normal(tf.shape(x)))

        for counts, eager in ((False, False), (False, True), (True, False)):
            model = Net(counts)
            model.compile("adam", "sparse_categorical_crossentropy", run_eagerly=eager)
            data = tf.data.Dataset.from_tensor_slices((x, y)).shuffle(256).batch(64)
            print(model.fit(data, epochs=2, verbose=0, shuffle=False).history, calls.numpy())
    """
    _, watched = assert_same(runner("keras-tensorflow"), program(DIGEST, KERAS_DATA, source, KERAS_STATE))

    assert "AssignAddVariableOp" in watched["report"]["gaps"][0]["reason"]


@pytest.mark.xdist_group("torch")
@pytest.mark.parametrize(
    "victim",
    [
        "torch.trace.Trace.operation",
        "torch.forward.Forward._root_call",
        "torch.audit.Audit._look",
        "torch.wiring.Wiring.receive",
        "torch.numerics.Numerics.note_loss",
        "torch.inventory.Inventory.describe_model",
        "torch.layers.LayerTrace.operation",
        "torch.schedules.Schedules.sample",
        "torch.scoring.Scoring.call",
    ],
)
def test_an_error_of_ours_costs_one_measurement_and_not_the_job(runner, victim):
    module, owner, method = victim.rsplit(".", 2)
    sabotage = f"from nndoctor.adapters.{module} import {owner}\n{owner}.{method} = lambda *_, **__: 1 / 0\n"
    source = program(DIGEST, TORCH_DATA, TORCH_PROGRAMS["the transformer fast path"], TORCH_STATE)

    plain = runner("torch").run(source, watched=False)
    watched = runner("torch").run(sabotage + source, env={"NNDOCTOR_STRICT": ""})

    assert watched["output"] == plain["output"]
    assert "ZeroDivisionError" in watched["report"]["gaps"][0]["reason"]
    # Eight steps leave its loss still falling.
    assert set(alarms(watched["report"])) <= {"stopped-too-early"}
