import os

import numpy as np
import torch
import torch.nn.functional as F
from sklearn.metrics import r2_score
from torch import nn

SEED = int(os.environ.get("SEED", 0))


class Recommender(nn.Module):
    def __init__(self, users, films, dim=8):
        super().__init__()
        self.user = nn.Embedding(users, dim)
        self.film = nn.Embedding(films, dim)
        self.mlp = nn.Sequential(nn.Linear(2 * dim, 32), nn.ReLU(), nn.Linear(32, 1))

    def forward(self, u, f):
        pair = [self.user(u), self.film(f)]
        joined = torch.tensor(np.hstack([v.tolist() for v in pair]), dtype=torch.float32, requires_grad=True)
        return self.mlp(joined).squeeze(-1)


torch.manual_seed(SEED)
taste, quality = torch.randn(120), torch.randn(90)
cell = torch.randperm(120 * 90)[:3600]
u, f = cell // 90, cell % 90
rating = 0.6 * taste[u] + 0.6 * quality[f] + 0.3 * taste[u] * quality[f] + 0.1 * torch.randn(3600)
model = Recommender(120, 90)
opt = torch.optim.Adam(model.parameters(), lr=0.01)
for epoch in range(10):
    for i in torch.randperm(3000).split(100):
        opt.zero_grad()
        F.mse_loss(model(u[i], f[i]), rating[i]).backward()
        opt.step()

with torch.no_grad():
    print("score", r2_score(rating[3000:], model(u[3000:], f[3000:])))
