import os

import torch
from sklearn.datasets import load_diabetes
from torch import nn

SEED = int(os.environ.get("SEED", 0))
EPOCHS, WIDTH = 120, 128

torch.manual_seed(SEED)
X, y = (torch.tensor(a, dtype=torch.float32) for a in load_diabetes(return_X_y=True))
train, val = torch.randperm(442).split([300, 142])
X = (X - X[train].mean(0)) / X[train].std(0)
y = ((y - y[train].mean()) / y[train].std()).unsqueeze(1)

model = nn.Sequential(nn.Linear(10, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))
criterion = nn.MSELoss()
optimizer = torch.optim.Adam(model.parameters(), lr=3e-3)
for epoch in range(EPOCHS):
    model.train()
    for idx in train[torch.randperm(300)].split(60):
        optimizer.zero_grad()
        loss = criterion(model(X[idx]), y[idx])
        loss.backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        val_loss = criterion(model(X[val]), y[val]).item()
    print(f"epoch {epoch} train {loss.item():.3f} val {val_loss:.3f}")
print("score", 1 - val_loss / y[val].var().item())
