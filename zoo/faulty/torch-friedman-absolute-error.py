import os

import torch
from sklearn.datasets import make_friedman1
from sklearn.metrics import r2_score
from torch import nn

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
X, y = make_friedman1(700, n_features=5, noise=0.3, random_state=SEED)
X = torch.tensor((X - 0.5) * 3.4, dtype=torch.float32)
y = torch.tensor((y - 14) / 5, dtype=torch.float32).unsqueeze(1)

net = nn.Sequential(nn.Linear(5, 32), nn.Tanh(), nn.Linear(32, 1))
criterion = nn.L1Loss()
opt = torch.optim.Adam(net.parameters(), lr=1.0)

for step in range(250):
    opt.zero_grad()
    loss = criterion(net(X[:500]), y[:500])
    loss.backward()
    opt.step()

net.eval()
with torch.no_grad():
    print("score", r2_score(y[500:], net(X[500:])))
