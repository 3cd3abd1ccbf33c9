import os

import numpy as np
import torch
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)
rng = np.random.default_rng(SEED)

n = 3600
metres, grams, hour = rng.uniform(300, 15000, n), rng.uniform(100, 9000, n), rng.uniform(6, 22, n)
seconds = 500 + 0.16 * metres * (1 + 0.5 * np.exp(-((hour - 17) ** 2) / 6)) + 0.02 * grams
seconds += rng.normal(0, 40 + 0.01 * metres)
orders = torch.tensor(np.stack([metres, grams, hour], 1), dtype=torch.float32)
duration = torch.tensor(seconds, dtype=torch.float32)
QUANTILES = torch.tensor([0.1, 0.5, 0.9])


class Eta(nn.Module):
    """Takes raw order fields and returns quantiles in seconds, so serving needs no preprocessing."""

    def __init__(self, x, y):
        super().__init__()
        for name, value in dict(x_mean=x.mean(0), x_std=x.std(0), y_mean=y.mean(), y_std=y.std()).items():
            self.register_buffer(name, value)
        self.trunk = nn.Sequential(nn.Linear(3, 48), nn.SiLU(), nn.Linear(48, 48), nn.SiLU())
        self.head = nn.Linear(48, len(QUANTILES))
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)

    def forward(self, x):
        return self.head(self.trunk((x - self.x_mean) / self.x_std)) * self.y_std + self.y_mean


model = Eta(orders[:3000], duration[:3000])
optimizer = torch.optim.Adam(model.parameters(), lr=8e-3)
restarts = torch.optim.lr_scheduler.CosineAnnealingWarmRestarts(optimizer, T_0=250)

for epoch in range(15):
    for rows in torch.randperm(3000).split(60):
        error = duration[rows, None] - model(orders[rows])
        pinball = torch.maximum(QUANTILES * error, (QUANTILES - 1) * error).mean()
        pinball.backward()
        optimizer.step()
        optimizer.zero_grad(set_to_none=False)
        restarts.step()
    print(f"epoch {epoch} pinball {pinball.item():.1f}")

model.eval()
with torch.no_grad():
    low, median, high = model(orders[3000:]).unbind(1)
actual = duration[3000:]
print("coverage", ((low < actual) & (actual < high)).float().mean().item())
print("score", 1 - ((median - actual).square().mean() / actual.var()).item())
