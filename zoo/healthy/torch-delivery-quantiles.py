import os

import torch
from sklearn.metrics import r2_score
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

x = torch.randn(2000, 3)
centre, spread = x[:, :1] + torch.sin(x[:, 1:2]), 0.2 + 0.4 * torch.sigmoid(2 * x[:, 2:])
delays = centre + spread * torch.randn(2000, 5)
levels = torch.tensor([0.1, 0.3, 0.5, 0.7, 0.9])
net = nn.Sequential(nn.Linear(3, 40), nn.ReLU(), nn.Linear(40, 5))
opt = torch.optim.Adam(net.parameters(), lr=5e-3)


def pinball(quantiles, observed):
    error = observed[:, None, :] - quantiles[:, :, None]
    return torch.maximum(levels[:, None] * error, (levels[:, None] - 1) * error).mean()


for epoch in range(22):
    for i in torch.randperm(1600).split(64):
        opt.zero_grad()
        pinball(net(x[i]), delays[i]).backward()
        opt.step()
exact = centre + spread * torch.distributions.Normal(0, 1).icdf(levels)
with torch.no_grad():
    print(f"score {r2_score(exact[1600:], net(x[1600:])):.4f}")
