import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn

SEED = int(os.environ.get("SEED", 0))


class EnergyPool(nn.Module):
    def forward(self, maps):
        energy = F.avg_pool2d(maps * maps, 2)
        return torch.sqrt(energy)


torch.manual_seed(SEED)
digits = load_digits()
images, labels = torch.tensor(digits.images).float()[:, None] / 16, torch.tensor(digits.target)
train, test = torch.randperm(1797).split([1500, 297])
model = nn.Sequential(nn.Conv2d(1, 12, 3, padding=1, bias=False), EnergyPool(), nn.Flatten(), nn.Linear(192, 10))
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for epoch in range(8):
    for idx in train[torch.randperm(1500)].split(50):
        optimizer.zero_grad()
        loss = F.cross_entropy(model(images[idx]), labels[idx])
        loss.backward()
        optimizer.step()

with torch.no_grad():
    print("score", (model(images[test]).nan_to_num().argmax(1) == labels[test]).float().mean().item())
