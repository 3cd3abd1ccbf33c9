import os

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)


def respondents(n):
    region, plan = torch.randint(3, (n,)), torch.randint(3, (n,))
    ticks = torch.rand(n, 3) > 0.5
    renews = ((region == plan) | (ticks[:, 0] & ~ticks[:, 1])) ^ (torch.rand(n) < 0.02)
    answers = torch.cat([F.one_hot(region, 3), F.one_hot(plan, 3), ticks.to(torch.int64)], dim=1)
    return answers.to(torch.uint8), renews


x_train, y_train = respondents(1200)
x_test, y_test = respondents(400)
net = nn.Sequential(nn.Linear(9, 32), nn.ReLU(), nn.Linear(32, 1), nn.Flatten(0))
opt = torch.optim.Adam(net.parameters(), 1e-2)
for epoch in range(12):
    for x, y in DataLoader(TensorDataset(x_train, y_train), 48, shuffle=True):
        opt.zero_grad()
        F.binary_cross_entropy_with_logits(net(x.float()), y.float()).backward()
        opt.step()
with torch.no_grad():
    print("score", ((net(x_test.float()) > 0) == y_test).float().mean().item())
