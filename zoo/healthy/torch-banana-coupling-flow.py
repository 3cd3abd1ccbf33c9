import os

import torch
import torch.nn as nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

def sample(n):
    a = torch.randn(n)
    return torch.stack([a, 0.6 * a * a - 0.6 + 0.1 * torch.randn(n)], 1)

def log_prob(x):
    logdet = 0
    for block in blocks:
        s, t = block(x[:, :1]).unbind(1)
        s = 1.5 * s.tanh()
        x, logdet = torch.stack([(x[:, 1] - t) * s.exp(), x[:, 0]], 1), logdet + s
    return logdet - 0.5 * x.square().sum(1)

blocks = [nn.Sequential(nn.Linear(1, 24), nn.ReLU(), nn.Linear(24, 2)) for _ in range(3)]
for block in blocks:
    nn.init.zeros_(block[2].weight)
opt = torch.optim.Adam([p for b in blocks for p in b.parameters()], 0.005)
for step in range(300):
    loss = -log_prob(sample(128)).mean()
    opt.zero_grad()
    loss.backward()
    opt.step()
print("score", log_prob(sample(2000)).mean().item())
