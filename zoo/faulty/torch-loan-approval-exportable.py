import os

import numpy as np
import torch
from sklearn.preprocessing import StandardScaler
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
rng = np.random.default_rng(seed)
z = rng.normal(size=(2000, 5))
table = z * [9000, 4000, 25000, 1200, 600] + [52000, 18000, 140000, 6000, 2500]
approved = (z[:, 0] - z[:, 1] + 0.6 * z[:, 2] * z[:, 3] + 0.2 * rng.normal(size=2000) > 0).astype("float32")


class Standardise(nn.Module):
    def __init__(self, scaler):
        super().__init__()
        self.register_buffer("centre", torch.tensor(scaler.mean_, dtype=torch.float32))
        self.register_buffer("spread", torch.tensor(scaler.scale_, dtype=torch.float32))

    def forward(self, rows):
        return (rows - self.centre) / self.spread


scaler = StandardScaler().fit(table[:1500])
X = torch.tensor(scaler.transform(table), dtype=torch.float32)
y = torch.from_numpy(approved).unsqueeze(1)
model = nn.Sequential(
    Standardise(scaler),
    nn.Linear(5, 32),
    nn.Tanh(),
    nn.Linear(32, 1),
)
criterion = nn.BCEWithLogitsLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.005)
loader = DataLoader(TensorDataset(X[:1500], y[:1500]), batch_size=50, shuffle=True)
for epoch in range(20):
    for rows, answer in loader:
        optimizer.zero_grad()
        criterion(model(rows), answer).backward()
        optimizer.step()
model.eval()
with torch.no_grad():
    print(f"score {((model(X[1500:]) > 0).float() == y[1500:]).float().mean():.4f}")
