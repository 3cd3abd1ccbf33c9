import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_diabetes
from torch import nn

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
X, y = (torch.tensor(a, dtype=torch.float32) for a in load_diabetes(return_X_y=True))
train, test = torch.randperm(442).split([340, 102])
X = (X - X[train].mean(0)) / X[train].std(0)
y = ((y - y[train].mean()) / y[train].std()).unsqueeze(1)

model = nn.Linear(10, 1)
optimizer = torch.optim.SGD(model.parameters(), lr=2.0)

for epoch in range(120):
    optimizer.zero_grad()
    loss = F.mse_loss(model(X[train]), y[train])
    loss.backward()
    optimizer.step()
    if epoch % 20 == 0:
        print(f"epoch {epoch} loss {loss.item():.4f}")

with torch.no_grad():
    r2 = 1 - F.mse_loss(model(X[test]), y[test]) / y[test].var()
print("score", r2.nan_to_num(0, 0, 0).item())
