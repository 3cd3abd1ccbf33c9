import os

import torch
from sklearn.datasets import load_wine
from torch import nn

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
wine = load_wine()
X = torch.tensor(wine.data, dtype=torch.float32)
y = torch.tensor(wine.target)
train, test = torch.randperm(178).split([130, 48])

model = nn.Sequential(nn.Linear(13, 32), nn.Tanh(), nn.Linear(32, 3))
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.05)

for epoch in range(30):
    for idx in train[torch.randperm(130)].split(13):
        logits = model(X[idx])
        loss = loss_fn(logits, y[idx])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

with torch.no_grad():
    print("score", (model(X[test]).argmax(1) == y[test]).float().mean().item())
