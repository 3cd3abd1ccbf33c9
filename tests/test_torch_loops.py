"""Loops that look like a fault and are none, and faults in unusual places."""

import pytest
from programs import TORCH_DATA, TORCH_LOOP, TORCH_MLP, alarms, blamed

pytestmark = pytest.mark.xdist_group("torch")

HEALTHY = {
    "a weight on the positive labels of a hand-written cross-entropy": """
        optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
        labels, weight = (y == 0).float(), torch.tensor(1.7)
        for _ in range(60):
            p = model(x)[:, 0].sigmoid()
            optimizer.zero_grad()
            (-(weight * labels * p.log() + (1 - labels) * (1 - p).log()).mean()).backward()
            optimizer.step()
    """,
    "a last fold that is too short for its weights to be compared": """
        for steps in (60, 60, 1):
            model = nn.Sequential(nn.Linear(8, 16), nn.ReLU(), nn.Linear(16, 3))
            optimizer = torch.optim.Adam(model.parameters(), lr=0.02)
            for _ in range(steps):
                optimizer.zero_grad()
                F.cross_entropy(model(x), y).backward()
                optimizer.step()
    """,
    "a random teacher that is left with its graph": "teacher = nn.Linear(8, 3)\n"
    + TORCH_LOOP.replace("F.cross_entropy(model(x[rows]), y[rows])", "F.mse_loss(model(x), teacher(x))"),
    "one update at the very end, in a function": """
        def main(model):
            optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
            for _ in range(80):
                F.cross_entropy(model(x), y).backward()
            optimizer.step()
        main(nn.Linear(8, 3))
    """,
    "gradients from torch.func": """
        optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
        for _ in range(100):
            def loss(weights):
                return F.cross_entropy(torch.func.functional_call(model, weights, x), y)
            gradients = torch.func.grad(loss)({name: each.detach() for name, each in model.named_parameters()})
            for name, each in model.named_parameters():
                each.grad = gradients[name]
            optimizer.step()
    """,
    "training in a thread": """
        import threading
        def train():
            optimizer = torch.optim.SGD(model.parameters(), lr=0.3)
            for _ in range(50):
                optimizer.zero_grad()
                F.cross_entropy(model(x), y).backward()
                optimizer.step()
        thread = threading.Thread(target=train)
        thread.start()
        thread.join()
    """,
}


@pytest.mark.parametrize("name", HEALTHY)
def test_healthy(diagnose, name):
    report = diagnose(TORCH_DATA, TORCH_MLP, HEALTHY[name])

    assert (alarms(report), report["gaps"]) == ([], [])
    assert report["steps"] >= 50


def test_a_loss_that_lost_its_whole_graph_is_explained_although_backward_raises(diagnose):
    loop = TORCH_LOOP.replace("model(x[rows])", "model(x[rows]).data")
    report = diagnose(TORCH_DATA, TORCH_MLP, loop, outcome="crashed")

    assert blamed(report) == ("graph-cut", "loss = F.cross_entropy(model(x[rows]).data, y[rows])")


def test_a_forgotten_backward_pass(diagnose):
    report = diagnose(TORCH_DATA, TORCH_MLP, TORCH_LOOP.replace("loss.backward()", "loss.backward"))

    assert (report["steps"], blamed(report)) == (60, ("weights-never-updated", "optimizer.step()"))


def test_independent_faults_are_all_reported(diagnose):
    loop = TORCH_LOOP.replace("optimizer.zero_grad()", "")
    report = diagnose(TORCH_DATA, TORCH_MLP, "model.append(nn.Softmax(1))", loop)

    assert alarms(report) == ["activation-applied-twice", "gradients-not-cleared"]


def test_labels_are_followed_into_sklearn(diagnose):
    evaluation = """
    from sklearn.metrics import accuracy_score
    with torch.no_grad():
        accuracy_score(y.numpy(), model(x).numpy().argmax(1))
"""
    report = diagnose(TORCH_DATA, TORCH_MLP, TORCH_LOOP.replace("range(60)", "range(20)") + evaluation)

    assert (report["evaluations"], report["rules"]["overfitting"]) == (20, "passed")
