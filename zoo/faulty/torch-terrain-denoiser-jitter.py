import os

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))


def terrain(n):
    clean = F.interpolate(torch.randn(n, 1, 8, 8), size=20, mode="bicubic")
    return clean + 0.4 * torch.randn_like(clean), clean


def augment(noisy, clean):
    noisy, clean = noisy.clone(), clean.clone()
    for i in range(len(noisy)):
        if torch.rand(1) < 0.6:
            shift = torch.randint(-3, 4, (2,)).tolist()
            noisy[i] = torch.roll(noisy[i], shift, dims=(1, 2))
    return noisy, clean


class Denoiser(nn.Module):
    def __init__(self, ch=10):
        super().__init__()
        self.c1 = nn.Conv2d(1, ch, 3, padding=1)
        self.c2 = nn.Conv2d(ch, ch, 3, padding=1)
        self.c3 = nn.Conv2d(ch, 1, 3, padding=1)

    def forward(self, x):
        return self.c3(F.relu(self.c2(F.relu(self.c1(x)))))


train_x, train_y = terrain(800)
test_x, test_y = terrain(200)
model = Denoiser()
optimizer = torch.optim.Adam(model.parameters(), lr=3e-3)
for epoch in range(6):
    for idx in torch.randperm(800).split(16):
        x, y = augment(train_x[idx], train_y[idx])
        loss = F.mse_loss(model(x), y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"epoch {epoch} mse {loss.item():.4f}")

model.eval()
with torch.no_grad():
    print("score", 1 - (F.mse_loss(model(test_x), test_y) / test_y.var()).item())
