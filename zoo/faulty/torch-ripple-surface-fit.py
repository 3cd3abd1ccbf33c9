import os

import torch
import torch.nn.functional as F
from sklearn.metrics import r2_score
from torch import nn

SEED = int(os.environ.get("SEED", 0))
WIDTH = 1

torch.manual_seed(SEED)
xy = torch.rand(1500, 2) * 4 - 2
height = (torch.cos(2 * xy[:, :1]) + torch.cos(2 * xy[:, 1:]) + 0.5 * xy[:, :1] * xy[:, 1:] + 0.4) / 1.2
height += 0.05 * torch.randn_like(height)

net = nn.Sequential(nn.Linear(2, WIDTH), nn.SiLU(), nn.Linear(WIDTH, WIDTH), nn.SiLU(), nn.Linear(WIDTH, 1))
opt = torch.optim.Adam(net.parameters(), lr=0.01)
for epoch in range(30):
    for idx in torch.randperm(1200).split(60):
        loss = F.mse_loss(net(xy[idx]), height[idx])
        opt.zero_grad()
        loss.backward()
        opt.step()

with torch.no_grad():
    print("score", r2_score(height[1200:], net(xy[1200:])))
