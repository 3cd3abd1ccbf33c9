import os

import torch
import torch.nn.functional as F
from sklearn.datasets import make_friedman1
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
x, y = (torch.tensor(a, dtype=torch.float32) for a in make_friedman1(1600, noise=0.5, random_state=seed))
x, y = (x - x[:1200].mean(0)) / x[:1200].std(0), (y - y[:1200].mean()) / y[:1200].std()


class Regressor(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList([nn.Linear(10, 64), nn.Linear(64, 48)])
        self.head = nn.Linear(48, 1)

    def forward(self, h):
        for layer in self.layers:
            h = F.dropout(F.relu(layer(h)), 0.3)
        return self.head(h)[:, 0]


model = Regressor()
optimizer = torch.optim.Adam(model.parameters(), lr=5e-3)
for epoch in range(25):
    model.train()
    for rows in torch.randperm(1200).split(60):
        loss = F.mse_loss(model(x[rows]), y[rows])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        val_mse = F.mse_loss(model(x[1200:]), y[1200:])
    if epoch % 5 == 4:
        print(f"epoch {epoch + 1} validation mse {val_mse:.4f}")
print(f"score {1 - val_mse / y[1200:].var():.4f}")
