import os

import torch
from sklearn.datasets import load_diabetes
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
X, y = (torch.tensor(a, dtype=torch.float32) for a in load_diabetes(return_X_y=True))
train, val, test = torch.randperm(442).split([260, 82, 100])
X = (X - X[train].mean(0)) / X[train].std(0)
y = ((y - y[train].mean()) / y[train].std()).unsqueeze(1)

model = nn.Sequential(nn.Linear(10, 96), nn.ReLU(), nn.Linear(96, 96), nn.ReLU(), nn.Linear(96, 1))
optimizer = torch.optim.Adam(model.parameters(), lr=2e-3)
criterion = nn.MSELoss()
best_loss, best_state = float("inf"), None
for epoch in range(50):
    model.train()
    for batch in train[torch.randperm(len(train))].split(26):
        optimizer.zero_grad()
        criterion(model(X[batch]), y[batch]).backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        val_loss = criterion(model(X[val]), y[val]).item()
    if val_loss < best_loss:
        best_loss = val_loss
        best_state = model.state_dict()
        print(f"epoch {epoch}: new best {val_loss:.4f}")

model.load_state_dict(best_state)
with torch.no_grad():
    print("score", (1 - criterion(model(X[test]), y[test]) / y[test].var()).item())
