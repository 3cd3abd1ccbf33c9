import os

import numpy as np
import torch
from sklearn.datasets import load_diabetes
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
bunch = load_diabetes(scaled=False)
table = np.column_stack([np.arange(442), bunch.data, bunch.target])
np.random.default_rng(seed).shuffle(table)
table = (table - table[:350].mean(0)) / table[:350].std(0)

features = torch.tensor(table[:, 1:], dtype=torch.float32)
progression = torch.tensor(table[:, -1:], dtype=torch.float32)

model = nn.Sequential(nn.Linear(features.shape[1], 16), nn.Tanh(), nn.Linear(16, 1))
optimizer = torch.optim.Adam(model.parameters(), lr=4e-3)
mse = nn.MSELoss()
for epoch in range(20):
    for rows in torch.randperm(350).split(35):
        optimizer.zero_grad()
        loss = mse(model(features[rows]), progression[rows])
        loss.backward()
        optimizer.step()
    with torch.no_grad():
        held_out = mse(model(features[350:]), progression[350:])
    print(f"epoch {epoch}: train {loss.item():.4f} held out {held_out.item():.4f}")
print("score", (1 - held_out / progression[350:].var()).item())
