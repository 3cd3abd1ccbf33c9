"""Solves u'' = f on [-1, 1] with u(-1) = u(1) = 0: Adam first, then L-BFGS."""
import math
import os

import torch
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
net = nn.Sequential(nn.Linear(1, 24), nn.Tanh(), nn.Linear(24, 24), nn.Tanh(), nn.Linear(24, 1)).double()
grid = torch.linspace(-1, 1, 96, dtype=torch.float64)[:, None]


def deflection(x):
    return (1 - x**2) * net(x)


def residual():
    x = grid.clone().requires_grad_()
    (du,) = torch.autograd.grad(deflection(x).sum(), x, create_graph=True)
    (d2u,) = torch.autograd.grad(du.sum(), x, create_graph=True)
    return (d2u / math.pi**2 + torch.sin(math.pi * grid)).square().mean()


adam = torch.optim.Adam(net.parameters(), lr=5e-3)
for it in range(200):
    adam.zero_grad()
    loss = residual()
    loss.backward()
    adam.step()
    if it % 50 == 0:
        print(f"adam {it} {loss.item():.3e}")

lbfgs = torch.optim.LBFGS(net.parameters(), lr=1.0, max_iter=15, history_size=20, line_search_fn="strong_wolfe")


def closure():
    lbfgs.zero_grad()
    value = residual()
    value.backward()
    return value


for it in range(8):
    print(f"lbfgs {it} {lbfgs.step(closure).item():.3e}")

with torch.no_grad():
    points = torch.rand(400, 1, dtype=torch.float64) * 2 - 1
    exact = torch.sin(math.pi * points)
    print("score", 1 - ((deflection(points) - exact).norm() / exact.norm()).item())
