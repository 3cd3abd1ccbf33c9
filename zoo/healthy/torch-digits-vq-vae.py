import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))

images = torch.tensor(load_digits().data / 16, dtype=torch.float32)
train, test = images[torch.randperm(1797)].split([1536, 261])
encoder = nn.Sequential(nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 16))
decoder = nn.Sequential(nn.Linear(16, 64), nn.ReLU(), nn.Linear(64, 64))
codebook = nn.Embedding(32, 2)
nn.init.uniform_(codebook.weight, -0.5, 0.5)
opt = torch.optim.Adam([*encoder.parameters(), *decoder.parameters(), *codebook.parameters()], lr=3e-3)


def run(x):
    z = encoder(x).view(-1, 2)
    quantised = codebook(torch.cdist(z, codebook.weight).argmin(1))
    penalty = F.mse_loss(quantised, z.detach()) + 0.25 * F.mse_loss(z, quantised.detach())
    passed = z + (quantised - z).detach()
    return decoder(passed.view(len(x), 16)), penalty


for epoch in range(22):
    for x in train[torch.randperm(len(train))].split(64):
        rebuilt, penalty = run(x)
        opt.zero_grad()
        (F.mse_loss(rebuilt, x) / train.var() + penalty).backward()
        opt.step()
with torch.no_grad():
    print(f"score {1 - F.mse_loss(run(test)[0], test) / test.var(0).mean():.4f}")
