import os

import torch
import torch.nn as nn
import torch.nn.functional as F

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

X = torch.randn(600, 12)
truth = torch.tanh(X @ torch.randn(12, 3) / 3) + 0.05 * torch.randn(600, 3)
Y = truth.masked_fill(torch.rand(600, 3) < 0.4, float("nan"))
net = nn.Sequential(nn.Linear(12, 48), nn.ReLU(), nn.Linear(48, 3))
log_var = nn.Parameter(torch.zeros(3))
opt = torch.optim.Adam([*net.parameters(), log_var], lr=0.01)
for step in range(400):
    idx = torch.randint(500, (64,))
    out, target = net(X[idx]), Y[idx]
    loss = 0
    for k in range(3):
        known = ~target[:, k].isnan()
        loss = loss + F.mse_loss(out[known, k], target[known, k]) * torch.exp(-log_var[k]) + log_var[k]
    opt.zero_grad()
    loss.backward()
    opt.step()
print("score", 1 - (F.mse_loss(net(X[500:]), truth[500:]) / truth.var()).item())
