import os

import torch
from sklearn.datasets import load_iris
from torch import nn

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
table = torch.tensor(load_iris().data, dtype=torch.float32)[torch.randperm(150)]
features, width = table[:, :3], table[:, 3].clone()
features = (features - features[:120].mean(0)) / features[:120].std(0)
width[[7, 58, 93]] = 99.0

net = nn.Sequential(nn.Linear(3, 12), nn.SiLU(), nn.Linear(12, 1), nn.Flatten(0))
opt = torch.optim.Adam(net.parameters(), lr=0.01)

for step in range(300):
    residual = net(features[:120]) - width[:120]
    loss = (residual**2).mean()
    opt.zero_grad()
    loss.backward()
    opt.step()

with torch.no_grad():
    mae = (net(features[120:]) - width[120:]).abs().mean()
print(f"score {-mae:.4f}")
