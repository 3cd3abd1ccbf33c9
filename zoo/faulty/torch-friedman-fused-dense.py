import os

import torch
import torch.nn as nn
from sklearn.datasets import make_friedman1
from torch.autograd import Function

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)


class FusedDense(Function):
    @staticmethod
    def forward(ctx, inp, weight, bias):
        out = torch.tanh(inp @ weight.t() + bias)
        ctx.save_for_backward(inp, weight, out)
        return out

    @staticmethod
    def backward(ctx, grad):
        inp, weight, out = ctx.saved_tensors
        delta = grad * (1 - out * out)
        grad_inp = delta @ weight.t()
        grad_weight = delta.t() @ inp
        return grad_inp, grad_weight, delta.sum(0)


class Net(nn.Module):
    def __init__(self, width=48):
        super().__init__()
        self.stem = nn.Linear(8, width)
        self.weight = nn.Parameter(torch.randn(width, width) / width**0.5)
        self.bias = nn.Parameter(torch.zeros(width))
        self.head = nn.Linear(width, 1)

    def forward(self, x):
        h = torch.relu(self.stem(x))
        h = FusedDense.apply(h, self.weight, self.bias)
        return self.head(h)


X, y = make_friedman1(2500, 8, noise=0.3, random_state=SEED)
X = torch.tensor((X - X[:2000].mean(0)) / X[:2000].std(0)).float()
y = torch.tensor((y - y[:2000].mean()) / y[:2000].std()).float().unsqueeze(1)
model = Net()
optimizer = torch.optim.Adam(model.parameters(), lr=4e-3)
for epoch in range(20):
    for rows in torch.randperm(2000).split(50):
        loss = (model(X[rows]) - y[rows]).pow(2).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

model.eval()
with torch.no_grad():
    print("score", 1 - ((model(X[2000:]) - y[2000:]).pow(2).mean() / y[2000:].var()).item())
