"""The origin of a NaN: the operation, its operands and its line, however late it comes."""

import pytest
from programs import TORCH_DATA, alarms, blamed

pytestmark = pytest.mark.xdist_group("torch")

TEMPLATE = """
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.drop, self.last = nn.Linear(8, 8), nn.Dropout(0.3), nn.Linear(8, 3)

    def forward(self, x, gate):
        h = self.drop(self.first(x))
        harmless = h.masked_fill(torch.arange(8) > 5, -torch.inf).softmax(1)
        h = {operation}
        return self.last(h + harmless)

model = Net()
optimizer = torch.optim.SGD(model.parameters(), lr=0.05)
for step in range(1, 151):
    scores = model(x, gate=torch.tensor(float(step != {step})))
    loss = {loss}
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
"""


def run(diagnose, operation="h", step=137, loss="F.cross_entropy(scores, y)"):
    return diagnose(TORCH_DATA, TEMPLATE.format(operation=operation, step=step, loss=loss))


@pytest.mark.parametrize("step", [1, 137])
@pytest.mark.parametrize(
    ("code", "operation", "direction", "value"),
    [
        ("(h.abs() + 1).mul(gate).log().pow(2)", "log", "forward", 0),
        ("(h * h * gate + gate).sqrt().pow(2)", "sqrt", "backward", 0),
        ("torch.where(gate > 0, (h.abs() + 1000 * gate - 500).sqrt() / 30, h)", "sqrt", "backward", None),
        ("h.masked_fill(gate == 0, -torch.inf).softmax(1)", "softmax", "forward", "-inf"),
    ],
)
def test_the_operation_is_found(diagnose, step, code, operation, direction, value):
    report = run(diagnose, code, step)

    assert alarms(report) == ["non-finite-operation"]
    assert blamed(report)[1] == f"h = {code}"
    finding = report["findings"][0]
    evidence = finding["evidence"]
    assert (finding["step"], evidence["operation"], evidence["direction"]) == (step, operation, direction)
    assert evidence["operands"][0]["shape"] == [256, 8]
    assert evidence["operands"][0]["value"] == value or (value is None and evidence["operands"][0]["value"] < 0)
    assert finding["symptoms"][0] == "loss-not-finite"


def test_minus_infinity_in_a_mask_is_no_fault(diagnose):
    assert alarms(run(diagnose)) == []


def test_inline_loss_code_is_traced_on_the_first_step(diagnose):
    report = run(diagnose, loss="(scores.relu().sum(1) * 0).log().mean()")

    assert report["findings"][0]["evidence"]["operation"] == "log"


def test_later_in_loss_code_the_line_is_given_and_the_operation_is_not_checked(diagnose):
    loss = "F.cross_entropy(scores, y) + (scores.abs().sum() * (step != 137)).sqrt() / 100"
    report = run(diagnose, loss=loss)

    assert blamed(report) == ("loss-not-finite", f"loss = {loss}")
    assert report["rules"]["non-finite-operation"] == "not checked"


def test_an_overflow_at_the_end_of_a_divergence_is_not_the_cause(diagnose):
    report = run(diagnose, loss="scores.pow(2).mean() * 300")

    assert alarms(report) == ["loss-not-finite"]
    assert "learning rate" in report["findings"][0]["remedy"]
