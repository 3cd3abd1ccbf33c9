import os

import torch
from sklearn.metrics import r2_score
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(int(os.environ.get("SEED", 0)))

x = torch.randn(1500, 8)
complete = torch.tanh(x @ torch.randn(8, 6) / 2) @ torch.randn(6, 4) / 2 + 0.05 * torch.randn(1500, 4)
measured = complete.masked_fill(torch.rand(1500, 4) < 0.35, float("nan"))
loader = DataLoader(TensorDataset(x[:1200], measured[:1200]), batch_size=60, shuffle=True)
net = nn.Sequential(nn.Linear(8, 32), nn.Tanh(), nn.Linear(32, 4))
opt = torch.optim.Adam(net.parameters(), lr=1e-2)
for epoch in range(20):
    for features, results in loader:
        residual = net(features) - results
        loss = residual[~results.isnan()].square().mean()
        opt.zero_grad()
        loss.backward()
        opt.step()
with torch.no_grad():
    print(f"score {r2_score(complete[1200:], net(x[1200:])):.4f}")
