import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn

SEED = int(os.environ.get("SEED", 0))


def descend(model, rate):
    with torch.no_grad():
        for p in model.parameters():
            p = p - rate * p.grad


torch.manual_seed(SEED)
X, y = load_digits(return_X_y=True)
X, y = torch.tensor(X, dtype=torch.float32) / 8 - 1, torch.tensor(y)
train, test = torch.randperm(len(y)).split([1400, 397])
model = nn.Sequential(nn.Linear(64, 32), nn.Tanh(), nn.Linear(32, 10))

for epoch in range(12):
    for rows in train[torch.randperm(1400)].split(40):
        model.zero_grad()
        loss = F.cross_entropy(model(X[rows]), y[rows])
        loss.backward()
        descend(model, 0.2)

with torch.no_grad():
    print("score", (model(X[test]).argmax(1) == y[test]).float().mean().item())
