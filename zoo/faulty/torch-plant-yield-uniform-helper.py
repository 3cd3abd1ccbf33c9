import math
import os
import torch
from sklearn.datasets import make_friedman1

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = make_friedman1(1200, n_features=8, noise=0.3, random_state=seed)
X, y = torch.tensor(X).float(), torch.tensor(y).float().unsqueeze(1)
y = (y - y[:900].mean()) / y[:900].std()


def layer(fan_in, fan_out):
    limit = math.sqrt(6 / (fan_in + fan_out))
    weight = (torch.rand(fan_in, fan_out) - 1) * limit
    return weight.requires_grad_(), torch.zeros(fan_out, requires_grad=True)


w1, b1 = layer(8, 64)
w2, b2 = layer(64, 1)


def predict(x):
    hidden = torch.addmm(b1, x, w1).clamp_min(0)
    return torch.addmm(b2, hidden, w2)


opt = torch.optim.Adam([w1, b1, w2, b2], lr=0.01)
for it in range(1200):
    pick = torch.randint(900, (64,))
    opt.zero_grad()
    torch.mean((predict(X[pick]) - y[pick]) ** 2).backward()
    opt.step()

with torch.no_grad():
    print("score", float(1 - ((predict(X[900:]) - y[900:]) ** 2).mean() / y[900:].var()))
