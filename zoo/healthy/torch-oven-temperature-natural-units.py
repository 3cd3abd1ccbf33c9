import os

import torch
from sklearn.metrics import r2_score
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

settings = torch.randn(1500, 5)
celsius = 180 + 30 * settings[:, :1] - 18 * settings[:, 1:2] + 12 * settings[:, 2:3].abs() + 2 * torch.randn(1500, 1)
train = DataLoader(TensorDataset(settings[:1200], celsius[:1200]), batch_size=40, shuffle=True)

model = nn.Sequential(nn.Linear(5, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 1))
optimizer = torch.optim.Adam(model.parameters(), lr=1e-2)
criterion = nn.MSELoss()
for epoch in range(25):
    for x, y in train:
        optimizer.zero_grad()
        loss = criterion(model(x), y)
        loss.backward()
        optimizer.step()
with torch.no_grad():
    print("score", r2_score(celsius[1200:], model(settings[1200:])))
