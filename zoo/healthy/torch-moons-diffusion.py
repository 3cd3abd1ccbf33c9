import os

import torch
import torch.nn.functional as F
from sklearn.datasets import make_moons
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)

data = torch.tensor(make_moons(2000, noise=0.05, random_state=seed)[0], dtype=torch.float32)
data = (data - data.mean(0)) / data.std(0)
T = 40
beta = torch.linspace(1e-3, 0.2, T)
kept = (1 - beta).cumprod(0)


class Denoiser(nn.Module):
    def __init__(self):
        super().__init__()
        self.time = nn.Embedding(T, 4)
        self.net = nn.Sequential(nn.Linear(14, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 2))

    def forward(self, x, t):
        return self.net(torch.cat([x, (2 * x).sin(), (2 * x).cos(), (4 * x).sin(), (4 * x).cos(), self.time(t)], 1))


model = Denoiser()
opt = torch.optim.Adam(model.parameters(), lr=1e-2)
schedule = torch.optim.lr_scheduler.CosineAnnealingLR(opt, 1400)
for step in range(1400):
    clean, t, noise = data[torch.randint(2000, (128,))], torch.randint(T, (128,)), torch.randn(128, 2)
    noisy = kept[t, None].sqrt() * clean + (1 - kept[t, None]).sqrt() * noise
    loss = F.mse_loss(model(noisy, t), noise)
    opt.zero_grad()
    loss.backward()
    opt.step()
    schedule.step()
model.eval()
x = torch.randn(500, 2)
with torch.no_grad():
    for t in reversed(range(T)):
        x = (x - beta[t] / (1 - kept[t]).sqrt() * model(x, torch.full((500,), t))) / (1 - beta[t]).sqrt()
        x += (t > 0) * beta[t].sqrt() * torch.randn_like(x)
print(f"score {(torch.cdist(x, data).amin(1) < 0.15).float().mean():.4f}")
