import os

import torch
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
N_USERS, N_FILMS = 120, 100

taste, genre = torch.randn(N_USERS, 2), torch.randn(N_FILMS, 2)
generosity, quality = torch.randn(N_USERS), torch.randn(N_FILMS)
pairs = torch.randperm(N_USERS * N_FILMS)[:9000]
users, films = pairs // N_FILMS, pairs % N_FILMS
rating = 0.3 * (taste[users] * genre[films]).sum(1) + 0.5 * generosity[users] + 0.7 * quality[films]
rating += 0.1 * torch.randn(len(pairs))


class Recommender(nn.Module):
    def __init__(self, n_ids, dim=12):
        super().__init__()
        self.user_emb = nn.Embedding(n_ids, dim)
        self.film_emb = nn.Embedding(n_ids, dim)
        self.mlp = nn.Sequential(nn.Linear(3 * dim, 48), nn.ReLU(), nn.Linear(48, 1))
        nn.init.normal_(self.user_emb.weight, std=0.3)
        nn.init.normal_(self.film_emb.weight, std=0.3)

    def forward(self, user, film):
        u = self.user_emb(user)
        f = self.film_emb(user)
        return self.mlp(torch.cat([u, f, u * f], 1)).flatten()


model = Recommender(max(N_USERS, N_FILMS))
opt = torch.optim.Adam(model.parameters(), 8e-3)
mse = nn.MSELoss()
for epoch in range(9):
    for rows in torch.randperm(8000).view(-1, 125):
        opt.zero_grad()
        loss = mse(model(users[rows], films[rows]), rating[rows])
        loss.backward()
        opt.step()
    print(f"{epoch}: {loss.item():.3f}")

model.eval()
with torch.no_grad():
    error = mse(model(users[8000:], films[8000:]), rating[8000:])
print("score", 1 - (error / rating[8000:].var()).item())
