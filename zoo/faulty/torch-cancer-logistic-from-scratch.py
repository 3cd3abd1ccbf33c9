import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_breast_cancer

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
X, y = (torch.tensor(a, dtype=torch.float32) for a in load_breast_cancer(return_X_y=True))
train, test = torch.randperm(len(X)).split([450, 119])
X = (X - X[train].mean(0)) / X[train].std(0)

w = (0.01 * torch.randn(30)).requires_grad_()
b = torch.zeros(1, requires_grad=True)
rate = 0.1

for it in range(150):
    z = X[train] @ w + b
    cost = (y[train] * F.logsigmoid(z) + (1 - y[train]) * F.logsigmoid(-z)).mean()
    cost.backward()
    with torch.no_grad():
        for p in (w, b):
            p -= rate * p.grad
            p.grad.zero_()

with torch.no_grad():
    print("score", ((X[test] @ w + b > 0).float() == y[test]).float().mean().item())
