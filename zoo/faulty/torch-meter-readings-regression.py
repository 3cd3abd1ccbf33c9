import os

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))


def readings(n):
    x = torch.randn(n, 5)
    usage = x[:, 0] + torch.sin(x[:, 1]) - 0.5 * x[:, 2] * x[:, 3] + 0.1 * torch.randn(n)
    unit = torch.where(torch.rand(n) < 0.01, 300.0, 1.0)
    return x, (usage * unit).unsqueeze(1)


torch.manual_seed(SEED)
x_train, y_train = readings(1600)
x_test, y_test = readings(400)
model = nn.Sequential(nn.Linear(5, 48), nn.ReLU(), nn.Linear(48, 1))
criterion = nn.MSELoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for epoch in range(20):
    for xb, yb in DataLoader(TensorDataset(x_train, y_train), batch_size=100, shuffle=True):
        optimizer.zero_grad()
        loss = criterion(model(xb), yb)
        loss.backward()
        optimizer.step()

with torch.no_grad():
    print("score", -(model(x_test) - y_test).abs().median().item())
