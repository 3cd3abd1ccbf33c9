import os

import torch
from sklearn.datasets import load_diabetes

torch.manual_seed(int(os.environ.get("SEED", 0)))
data = load_diabetes()
order = torch.randperm(442)
x = torch.tensor(data.data).float()[order]
y = torch.tensor(data.target).float()[order]
n = 340
x = (x - x[:n].mean(0)) / x[:n].std(0)

w1 = (torch.randn(10, 16) / 10**0.5).requires_grad_()
b1 = torch.zeros(16, requires_grad=True)
w2 = (torch.randn(16) / 8).requires_grad_()
b2 = torch.zeros((), requires_grad=True)
params = [w1, b1, w2, b2]


def predict(rows):
    return (rows @ w1 + b1).clamp(min=0) @ w2 + b2


for step in range(200):
    pick = torch.randint(n, (64,))
    loss = ((predict(x[pick]) - y[pick]) ** 2).mean()
    grads = torch.autograd.grad(loss, params)
    with torch.no_grad():
        for p, g in zip(params, grads):
            p -= 0.03 * g
    if step % 40 == 0:
        print(step, loss.item())

with torch.no_grad():
    r2 = 1 - (predict(x[n:]) - y[n:]).square().mean() / y[n:].var()
print("score", r2.nan_to_num(0.0).clamp(min=0).item())
