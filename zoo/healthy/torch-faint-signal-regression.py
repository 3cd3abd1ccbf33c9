import os

import torch
from sklearn.metrics import r2_score
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))


def draw(n):
    x = torch.randn(n, 6)
    signal = 0.28 * x[:, 0] - 0.2 * x[:, 1] + 0.15 * torch.tanh(x[:, 2])
    return x, signal + 0.94 * torch.randn(n)


(x, y), (x_new, y_new) = draw(8000), draw(4000)
net = nn.Sequential(nn.Linear(6, 12), nn.Tanh(), nn.Linear(12, 1), nn.Flatten(0))
opt = torch.optim.AdamW(net.parameters(), lr=3e-3)
for epoch in range(10):
    for i in torch.randperm(len(x)).split(128):
        loss = (net(x[i]) - y[i]).pow(2).mean()
        opt.zero_grad()
        loss.backward()
        opt.step()
with torch.no_grad():
    print(f"score {r2_score(y_new, net(x_new)):.4f}")
