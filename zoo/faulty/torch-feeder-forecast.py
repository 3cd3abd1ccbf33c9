import os

import numpy as np
import torch
import torch.nn as nn
from torch.optim.lr_scheduler import StepLR

SEED = int(os.environ.get("SEED", 0))
np.random.seed(SEED)
torch.manual_seed(SEED)
LOOKBACK, HORIZON = 24, 6

hours = np.arange(2600)
demand = 40 + 9 * np.sin(2 * np.pi * hours / 24) + 5 * np.sin(2 * np.pi * hours / 12 + 1)
demand += 3 * np.sin(2 * np.pi * hours / 168) + np.random.normal(0, 1, len(hours))
demand = (demand - demand[:2000].mean()) / demand[:2000].std()


def windows(series):
    w = torch.tensor(series, dtype=torch.float32).unfold(0, LOOKBACK + HORIZON, 1)
    return w[:, :LOOKBACK, None], w[:, LOOKBACK:]


class Forecaster(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(1, 32, batch_first=True)
        self.linear = nn.Linear(32, HORIZON)

    def forward(self, past):
        out, _ = self.lstm(past)
        return self.linear(out[:, -1])


loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(*windows(demand[:2000])), 64, shuffle=True)
test_past, test_future = windows(demand[2000:])
model = Forecaster()
optimizer = torch.optim.Adam(model.parameters(), lr=5e-3)
scheduler = StepLR(optimizer, step_size=5, gamma=0.3)

for epoch in range(12):
    for past, future in loader:
        optimizer.zero_grad()
        loss = nn.functional.mse_loss(model(past), future)
        loss.backward()
        optimizer.step()
        scheduler.step()
    print(f"Epoch {epoch}: train RMSE {loss.item() ** 0.5:.4f}")

model.eval()
with torch.no_grad():
    mse = nn.functional.mse_loss(model(test_past), test_future)
print("score", 1 - (mse / test_future.var()).item())
