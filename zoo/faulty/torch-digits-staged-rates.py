import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
X, y = load_digits(return_X_y=True)
X, y = torch.tensor(X).float() / 16, torch.tensor(y)
train, test = torch.randperm(1797).split([1500, 297])
model = nn.Sequential(nn.Linear(64, 64), nn.LeakyReLU(0.1), nn.Linear(64, 10))
opt = torch.optim.Adam(model.parameters())
rates = {0: 5e-3, 200: 4e-1, 204: 3e-3, 350: 1e-3}

for step in range(420):
    if step in rates:
        opt.param_groups[0]["lr"] = rates[step]
    rows = train[torch.randint(1500, (128,))]
    loss = F.cross_entropy(model(X[rows]), y[rows])
    opt.zero_grad()
    loss.backward()
    opt.step()

with torch.no_grad():
    print("score", (model(X[test]).argmax(1) == y[test]).float().mean().item())
