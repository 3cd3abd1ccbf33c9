import os

import torch
import torch.nn as nn
import torch.nn.functional as F

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

net = nn.Sequential(nn.Linear(1, 16), nn.Tanh(), nn.Linear(16, 16), nn.Tanh(), nn.Linear(16, 1))
rate = nn.Parameter(torch.tensor(0.5))
t = torch.linspace(0, 500, 50)[:, None].requires_grad_()
seen = torch.tensor([[0.0], [120.0], [400.0]])
params = [*net.parameters(), rate]

def closure():
    opt.zero_grad()
    u = net(t / 250 - 1)
    (du,) = torch.autograd.grad(u.sum(), t, create_graph=True)
    loss = (250 * du + rate * u).square().mean() + 10 * F.mse_loss(net(seen / 250 - 1), torch.exp(-seen / 200))
    loss.backward()
    return loss

opt = torch.optim.Adam(params, 0.01)
for step in range(250):
    opt.step(closure)
opt = torch.optim.LBFGS(params, max_iter=20, line_search_fn="strong_wolfe")
for step in range(5):
    opt.step(closure)
print("score", 1 - abs(rate.item() / 1.25 - 1))
