import os

import torch
import torch.nn.functional as F
from sklearn.datasets import make_friedman1
from sklearn.metrics import r2_score
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

x, y = make_friedman1(1500, n_features=6, noise=0.5, random_state=SEED)
x = torch.tensor((x - 0.5) * 12**0.5).float()
price = torch.tensor(150_000 + 12_000 * y).float()


class Valuer(nn.Module):
    def __init__(self, known_prices):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(6, 64), nn.SiLU(), nn.Linear(64, 64), nn.SiLU(), nn.Linear(64, 1))
        self.register_buffer("centre", known_prices.mean())
        self.register_buffer("spread", known_prices.std())

    def forward(self, x):
        return self.body(x).squeeze(-1) * self.spread + self.centre


valuer = Valuer(price[:1200])
opt = torch.optim.Adam(valuer.parameters(), 4e-3)
for epoch in range(30):
    for i in torch.randperm(1200).split(60):
        loss = F.mse_loss(valuer(x[i]), price[i])
        opt.zero_grad()
        loss.backward()
        opt.step()
with torch.no_grad():
    print("score", r2_score(price[1200:], valuer(x[1200:])))
