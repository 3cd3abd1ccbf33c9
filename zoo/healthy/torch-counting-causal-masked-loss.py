import math
import os

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

V, L = 24, 10


def sequences(n):
    tokens = (torch.randint(V - 1, (n, 1)) + torch.randint(1, 3, (n, 1)) * torch.arange(L + 1)) % (V - 1) + 1
    return tokens * (torch.arange(L + 1) < torch.randint(5, L + 2, (n, 1)))


class Decoder(nn.Module):
    def __init__(self, d=32):
        super().__init__()
        self.token, self.position = nn.Embedding(V, d), nn.Parameter(torch.randn(L, d))
        self.qkv = nn.Linear(d, 3 * d)
        self.out = nn.Sequential(nn.LayerNorm(d), nn.Linear(d, 64), nn.GELU(), nn.Linear(64, V))
        self.register_buffer("mask", torch.full((L, L), -math.inf).triu(1))

    def forward(self, ids):
        h = self.token(ids) + self.position
        q, k, v = self.qkv(h).chunk(3, -1)
        return self.out(h + (q @ k.mT / math.sqrt(q.size(-1)) + self.mask).softmax(-1) @ v)


model = Decoder()
opt = torch.optim.AdamW(model.parameters(), lr=6e-3)
for step in range(350):
    batch = sequences(32)
    targets = batch[:, 1:].flatten()
    per_token = F.cross_entropy(model(batch[:, :-1]).flatten(0, 1), targets, reduction="none")
    real = (targets != 0).float()
    loss = (per_token * real).sum() / real.sum()
    opt.zero_grad()
    loss.backward()
    opt.step()
batch = sequences(200)
model.eval()
with torch.no_grad():
    right = model(batch[:, :-1]).argmax(-1) == batch[:, 1:]
print(f"score {right[batch[:, 1:] != 0].float().mean():.4f}")
