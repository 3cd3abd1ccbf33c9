import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(int(os.environ.get("SEED", 0)))

pixels = torch.tensor(load_digits().data / 16, dtype=torch.float32)
train, test = pixels[torch.randperm(len(pixels))].split([1500, 297])


class VAE(nn.Module):
    def __init__(self):
        super().__init__()
        self.encode = nn.Sequential(nn.Linear(64, 96), nn.ReLU(), nn.Linear(96, 12))
        self.decode = nn.Sequential(nn.Linear(6, 96), nn.ReLU(), nn.Linear(96, 64), nn.Sigmoid())

    def forward(self, x):
        mu, logvar = self.encode(x).chunk(2, dim=1)
        z = mu + torch.randn_like(mu) * (0.5 * logvar).exp() if self.training else mu
        return self.decode(z), mu, logvar


vae = VAE()
opt = torch.optim.Adam(vae.parameters(), lr=4e-3)
for epoch in range(20):
    for x in DataLoader(train, batch_size=60, shuffle=True):
        rebuilt, mu, logvar = vae(x)
        kl = -0.5 * torch.sum(1 + logvar - mu.pow(2) - logvar.exp())
        loss = (F.binary_cross_entropy(rebuilt, x, reduction="sum") + min(0.5, epoch / 8) * kl) / len(x)
        opt.zero_grad()
        loss.backward()
        opt.step()
vae.eval()
with torch.no_grad():
    print(f"score {1 - F.mse_loss(vae(test)[0], test) / test.var(0).mean():.4f}")
