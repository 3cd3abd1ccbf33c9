import os

import torch
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))


def sequences(n, length=12):
    values = torch.randn(n, length)
    marks = torch.zeros(n, length).scatter(1, torch.rand(n, length).topk(2).indices, 1.0)
    return torch.stack([values, marks], -1), (values * marks).sum(1, keepdim=True)


class Adder(nn.Module):
    def __init__(self):
        super().__init__()
        self.rnn = nn.RNN(2, 32, nonlinearity="relu", batch_first=True)
        self.readout = nn.Linear(32, 1)

    def forward(self, x):
        return self.readout(self.rnn(x)[0][:, -1])


model = Adder()
optimizer = torch.optim.SGD(model.parameters(), lr=0.06, momentum=0.9)
for step in range(600):
    x, y = sequences(48)
    optimizer.zero_grad()
    loss = nn.functional.mse_loss(model(x), y)
    nn.utils.clip_grad_norm_(model.parameters(), max_norm=0.5)
    loss.backward()
    optimizer.step()
    if step % 100 == 0:
        print(f"step {step} loss {loss.item():.4f}")

x, y = sequences(500)
with torch.no_grad():
    r2 = 1 - (model(x) - y).pow(2).mean() / y.var()
print("score", torch.nan_to_num(r2).clamp(min=0).item())
