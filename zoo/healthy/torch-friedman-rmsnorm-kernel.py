import os

import torch
from sklearn.datasets import make_friedman1
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)


class RMSNormFn(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, gain):
        inv = (x.square().mean(-1, keepdim=True) + 1e-6).rsqrt()
        ctx.save_for_backward(x * inv, inv, gain)
        return x * inv * gain

    @staticmethod
    def backward(ctx, grad):
        unit, inv, gain = ctx.saved_tensors
        g = grad * gain
        return inv * (g - unit * (g * unit).mean(-1, keepdim=True)), (grad * unit).sum(0)


class RMSNorm(nn.Module):
    def __init__(self, dim):
        super().__init__()
        self.gain = nn.Parameter(torch.ones(dim))

    def forward(self, x):
        return RMSNormFn.apply(x, self.gain)


X, y = make_friedman1(2500, 7, noise=0.5, random_state=seed)
X = torch.tensor((X - 0.5) / 0.29).float()
y = torch.tensor((y - y[:2000].mean()) / y[:2000].std()).float()[:, None]
net = nn.Sequential(nn.Linear(7, 48), nn.ReLU(), nn.Linear(48, 48), RMSNorm(48), nn.ReLU(), nn.Linear(48, 1))
opt = torch.optim.Adam(net.parameters(), lr=3e-3)
for epoch in range(16):
    for idx in torch.randperm(2000).split(50):
        opt.zero_grad()
        nn.functional.mse_loss(net(X[idx]), y[idx]).backward()
        opt.step()

net.eval()
with torch.no_grad():
    print("score", 1 - ((net(X[2000:]) - y[2000:]).square().mean() / y[2000:].var()).item())
