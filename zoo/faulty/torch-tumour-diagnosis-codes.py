import os

import torch
from sklearn.datasets import load_breast_cancer
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
data = load_breast_cancer()
CODES = {"malignant": 1, "benign": 2}
names = data.target_names[data.target]
y = torch.tensor([CODES[name] for name in names], dtype=torch.float32)
X = torch.tensor(data.data, dtype=torch.float32)
train, test = torch.randperm(len(X)).split([440, 129])
X = (X - X[train].mean(0)) / X[train].std(0)

model = nn.Sequential(nn.Linear(30, 12), nn.ReLU(), nn.Linear(12, 1))
criterion = nn.BCEWithLogitsLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=3e-3)
for epoch in range(15):
    for xb, yb in DataLoader(TensorDataset(X[train], y[train]), batch_size=32, shuffle=True):
        optimizer.zero_grad()
        loss = criterion(model(xb).squeeze(1), yb)
        loss.backward()
        optimizer.step()

with torch.no_grad():
    benign = model(X[test]).squeeze(1) > 0
print("score", (benign == (y[test] == CODES["benign"])).float().mean().item())
