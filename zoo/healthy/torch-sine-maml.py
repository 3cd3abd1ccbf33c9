import math
import os

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

net = nn.Sequential(nn.Linear(1, 32), nn.Tanh(), nn.Linear(32, 32), nn.Tanh(), nn.Linear(32, 1))
meta = torch.optim.Adam(net.parameters(), lr=5e-3)


def task():
    amplitude, phase = 0.5 + torch.rand(1), torch.rand(1) * math.pi
    x = torch.rand(2, 16, 1) * 4 - 2
    return x, amplitude * torch.sin(x + phase)


def adapted_loss(x, y, second_order):
    weights = dict(net.named_parameters())
    inner = F.mse_loss(torch.func.functional_call(net, weights, x[0]), y[0])
    grads = torch.autograd.grad(inner, list(weights.values()), create_graph=second_order)
    fast = {name: w - 0.05 * g for (name, w), g in zip(weights.items(), grads)}
    return F.mse_loss(torch.func.functional_call(net, fast, x[1]), y[1])


for step in range(160):
    meta.zero_grad()
    loss = sum(adapted_loss(*task(), True) for _ in range(4)) / 4
    loss.backward()
    meta.step()
tasks = [task() for _ in range(50)]
error = sum(adapted_loss(x, y, False).item() for x, y in tasks) / 50
print(f"score {1 - error / torch.stack([y[1] for _, y in tasks]).var():.4f}")
