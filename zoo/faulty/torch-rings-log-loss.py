import os

import torch
from sklearn.datasets import make_circles
from torch import nn

SEED = int(os.environ.get("SEED", 0))


def log_loss(p, t):
    p = p.clamp(1e-6, 1 - 1e-6)
    return -torch.mean(t * p.log() + (1 - t) * (1 - p).log())


torch.manual_seed(SEED)
xy, inner = make_circles(900, noise=0.1, factor=0.5, random_state=SEED)
xy, inner = torch.tensor(xy).float(), torch.tensor(inner).float()[:, None]
net = nn.Sequential(
    nn.Linear(2, 24),
    nn.ELU(),
    nn.Linear(24, 1),
    nn.Tanh(),
)
opt = torch.optim.Adam(net.parameters(), lr=0.01)
for epoch in range(30):
    for batch in torch.randperm(700).chunk(10):
        cost = log_loss(net(xy[batch]), inner[batch])
        net.zero_grad()
        cost.backward()
        opt.step()

with torch.no_grad():
    print("score %.4f" % ((net(xy[700:]) > 0.5) == inner[700:].bool()).float().mean())
