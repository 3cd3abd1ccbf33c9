import io
import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_wine
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))


class Taster(nn.Module):
    def __init__(self):
        super().__init__()
        self.inner, self.outer = nn.Linear(13, 64), nn.Linear(64, 3)

    def forward(self, x):
        h = F.dropout(torch.relu(self.inner(x)), p=0.4, training=self.training)
        return self.outer(h)

    @classmethod
    def from_checkpoint(cls, stream):
        model = cls()
        model.load_state_dict(torch.load(stream))
        return model.eval()


def fit(model, x, y, steps):
    opt = torch.optim.Adam(model.parameters(), lr=3e-3)
    for _ in range(steps):
        rows = torch.randint(len(x), (24,))
        opt.zero_grad()
        F.cross_entropy(model(x[rows]), y[rows]).backward()
        opt.step()


wine = load_wine()
order = torch.randperm(178)
x, y = torch.tensor(wine.data).float()[order], torch.tensor(wine.target)[order]
x = (x - x[:130].mean(0)) / x[:130].std(0)

first = Taster()
fit(first, x[:40], y[:40], steps=30)
checkpoint = io.BytesIO()
torch.save(first.state_dict(), checkpoint)
checkpoint.seek(0)

model = Taster.from_checkpoint(checkpoint)
fit(model, x[:130], y[:130], steps=200)
model.eval()
with torch.no_grad():
    print("score", (model(x[130:]).argmax(1) == y[130:]).float().mean().item())
