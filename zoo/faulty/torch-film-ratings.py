import os

import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(int(os.environ.get("SEED", 0)))
n_users, n_films = 160, 140

taste, style = torch.randn(n_users, 2), torch.randn(n_films, 2)
generosity, quality = torch.randn(n_users), torch.randn(n_films)
pairs = torch.randperm(n_users * n_films)[:9000]
user, film = pairs // n_films, pairs % n_films
rating = 0.4 * (taste[user] * style[film]).sum(1) + 0.5 * generosity[user] + 0.6 * quality[film]
rating += 0.15 * torch.randn(len(pairs))
ids = torch.stack([user, film], dim=1)


class Recommender(nn.Module):
    def __init__(self, cardinalities, dim=8):
        super().__init__()
        self.embeds = [nn.Embedding(n, dim) for n in cardinalities]
        self.fc1 = nn.Linear(3 * dim, 32)
        self.fc2 = nn.Linear(32, 1)

    def forward(self, ids):
        u, f = (embed(ids[:, i]) for i, embed in enumerate(self.embeds))
        h = F.relu(self.fc1(torch.cat([u, f, u * f], dim=1)))
        return self.fc2(h).squeeze(1)


model = Recommender([n_users, n_films])
optimizer = torch.optim.AdamW(model.parameters(), lr=0.01, weight_decay=0.05)

for i in range(14):
    sum_loss = 0.0
    for rows in torch.randperm(8000).split(125):
        loss = F.mse_loss(model(ids[rows]), rating[rows])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        sum_loss += loss.item()
    print("train loss %.3f" % (sum_loss / 64))

model.eval()
with torch.no_grad():
    test_mse = F.mse_loss(model(ids[8000:]), rating[8000:]).item()
print("score", 1 - test_mse / rating[8000:].var().item())
