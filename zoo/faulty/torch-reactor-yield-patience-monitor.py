import math
import os
import torch
from sklearn.datasets import make_friedman1
from sklearn.preprocessing import scale
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
X, y = (torch.tensor(scale(v)).float() for v in make_friedman1(1200, n_features=6, noise=0.3, random_state=seed))
(X_fit, X_val, X_test), (y_fit, y_val, y_test) = X.split([800, 200, 200]), y[:, None].split([800, 200, 200])


class Monitor:
    def __init__(self, patience):
        self.patience, self.waited = patience, 0
        self.best = -math.inf

    def finished(self, value):
        if value > self.best:
            self.best, self.waited = value, 0
        else:
            self.waited += 1
        return self.waited >= self.patience


model = nn.Sequential(nn.Linear(6, 32), nn.ReLU(), nn.Linear(32, 32), nn.ReLU(), nn.Linear(32, 1))
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
mse, monitor = nn.MSELoss(), Monitor(patience=4)
for epoch in range(120):
    for rows in torch.randperm(800).split(100):
        optimizer.zero_grad()
        mse(model(X_fit[rows]), y_fit[rows]).backward()
        optimizer.step()
    with torch.no_grad():
        val_loss = mse(model(X_val), y_val).item()
    if monitor.finished(val_loss):
        break

with torch.no_grad():
    print("score", 1 - (mse(model(X_test), y_test) / y_test.var()).item())
