import os

import torch
import torch.nn as nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X = torch.randn(500, 6)
time = -300 * torch.rand(500).log() / torch.exp(1.5 * X[:, 0] - X[:, 1].abs() + X[:, 2])
censor = 1500 * torch.rand(500)
event, time = time < censor, torch.minimum(time, censor)
net = nn.Sequential(nn.Linear(6, 16), nn.ReLU(), nn.Linear(16, 1))
opt = torch.optim.Adam(net.parameters(), lr=0.01)
gone = time[:350, None] < time[:350]
for epoch in range(100):
    risk = net(X[:350]).expand(-1, 350).masked_fill(gone, float("-inf"))
    loss = -risk.log_softmax(0).diagonal()[event[:350]].mean()
    opt.zero_grad()
    loss.backward()
    opt.step()
r = net(X[350:])
pairs = (time[350:, None] < time[350:]) & event[350:, None]
print("score", (r > r.T)[pairs].float().mean().item())
