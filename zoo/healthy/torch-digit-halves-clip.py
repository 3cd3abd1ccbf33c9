import math
import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(int(os.environ.get("SEED", 0)))

images = torch.tensor(load_digits().data / 16, dtype=torch.float32)
train, test = images[torch.randperm(1797)].split([1597, 200])


class TwoTowers(nn.Module):
    def __init__(self):
        super().__init__()
        self.top = nn.Sequential(nn.Linear(32, 64), nn.GELU(), nn.Linear(64, 16))
        self.bottom = nn.Sequential(nn.Linear(32, 64), nn.GELU(), nn.Linear(64, 16))
        self.logit_scale = nn.Parameter(torch.tensor(math.log(10)))

    def forward(self, top, bottom):
        return self.logit_scale.exp() * F.normalize(self.top(top)) @ F.normalize(self.bottom(bottom)).T


model = TwoTowers()
opt = torch.optim.AdamW(model.parameters(), lr=5e-3)
for epoch in range(20):
    for batch in DataLoader(train, batch_size=64, shuffle=True, drop_last=True):
        logits = model(batch[:, :32], batch[:, 32:])
        labels = torch.arange(len(batch))
        loss = (F.cross_entropy(logits, labels) + F.nll_loss(logits.log_softmax(dim=0).T, labels)) / 2
        opt.zero_grad()
        loss.backward()
        opt.step()
model.eval()
with torch.no_grad():
    best = model(test[:, :32], test[:, 32:]).topk(10).indices
print(f"score {(best == torch.arange(200)[:, None]).any(1).float().mean():.4f}")
