import os

import torch
import torch.nn.functional as F
from sklearn.metrics import r2_score
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

x = torch.rand(2400, 2) * 3 - 1.5
y = torch.sin(2 * x[:, 0]) + 0.5 * x[:, 1] + (0.04 + 0.06 * x[:, 1].abs()) * torch.randn(2400)
net = nn.Sequential(nn.Linear(2, 48), nn.Tanh(), nn.Linear(48, 32), nn.Tanh(), nn.Linear(32, 2))
opt = torch.optim.Adam(net.parameters(), lr=6e-3)
schedule = torch.optim.lr_scheduler.CosineAnnealingLR(opt, 30)
criterion = nn.GaussianNLLLoss()
for epoch in range(30):
    for i in torch.randperm(2000).split(100):
        mean, spread = net(x[i]).unbind(1)
        loss = criterion(mean, y[i], F.softplus(spread).square() + 1e-4)
        opt.zero_grad()
        loss.backward()
        opt.step()
    schedule.step()
    print(f"epoch {epoch} nll {loss.item():.3f}")
with torch.no_grad():
    print(f"score {r2_score(y[2000:], net(x[2000:])[:, 0]):.4f}")
