import os

import torch
import torch.nn.functional as F
from sklearn.metrics import r2_score
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

USERS, FILMS = 120, 80
taste = torch.randn(USERS, 2) @ torch.randn(2, FILMS)
stars = (3 + taste + 0.2 * torch.randn_like(taste)).round().clamp(1, 5).long()
pairs = torch.cartesian_prod(torch.arange(USERS), torch.arange(FILMS))
train, test = pairs[torch.randperm(len(pairs))].split([8000, 1600])


class Factors(nn.Module):
    def __init__(self):
        super().__init__()
        self.user, self.film = nn.Embedding(USERS, 3), nn.Embedding(FILMS, 3)
        for table in (self.user, self.film):
            nn.init.normal_(table.weight, std=0.1)

    def forward(self, user, film):
        return 3 + (self.user(user) * self.film(film)).sum(-1)


model = Factors()
opt = torch.optim.Adam(model.parameters(), lr=0.02)
for epoch in range(12):
    for batch in train[torch.randperm(len(train))].split(250):
        user, film = batch.T
        opt.zero_grad()
        F.mse_loss(model(user, film), stars[user, film].float()).backward()
        opt.step()
with torch.no_grad():
    print(f"score {r2_score(stars[test[:, 0], test[:, 1]], model(*test.T)):.4f}")
