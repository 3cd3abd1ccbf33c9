import os
import torch
from sklearn.datasets import load_digits
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
digits = load_digits()
shuffle = torch.randperm(1797)
X, Y = torch.tensor(digits.data).float()[shuffle] / 16, torch.tensor(digits.target)[shuffle]


def adjust_learning_rate(optimizer, epoch):
    for group in optimizer.param_groups:
        group["lr"] = 0.004 * 0.85**epoch


model = nn.Sequential(nn.Linear(64, 48), nn.ELU(), nn.Linear(48, 32), nn.ELU(), nn.Linear(32, 10))
optimizer = torch.optim.Adam(model.parameters(), lr=0.004)
seen = 0
for epoch in range(16):
    for ids in torch.randperm(1400).split(35):
        adjust_learning_rate(optimizer, seen)
        loss = nn.functional.cross_entropy(model(X[ids]), Y[ids])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        seen += 1
    print(f"{seen} batches, loss {loss.item():.3f}")

with torch.no_grad():
    print("score", (model(X[1400:]).argmax(1) == Y[1400:]).float().mean().item())
