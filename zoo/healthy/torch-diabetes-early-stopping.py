import copy
import math
import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_diabetes
from sklearn.metrics import r2_score
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

X, y = (torch.tensor(a, dtype=torch.float32) for a in load_diabetes(return_X_y=True))
train, val, test = torch.randperm(442).split([280, 80, 82])
X = (X - X[train].mean(0)) / X[train].std(0)
y = ((y - y[train].mean()) / y[train].std())[:, None]
model = nn.Sequential(nn.Linear(10, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 1))
opt = torch.optim.Adam(model.parameters(), lr=2e-3)
best, best_state, waited = math.inf, None, 0
for epoch in range(100):
    model.train()
    for i in train[torch.randperm(280)].split(40):
        opt.zero_grad()
        F.mse_loss(model(X[i]), y[i]).backward()
        opt.step()
    model.eval()
    with torch.no_grad():
        val_loss = F.mse_loss(model(X[val]), y[val]).item()
    waited += 1
    if val_loss < best:
        best, best_state, waited = val_loss, copy.deepcopy(model.state_dict()), 0
    if waited == 20:
        break
model.load_state_dict(best_state)
with torch.no_grad():
    print(f"score {r2_score(y[test], model(X[test])):.4f}")
