import os
import random

import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

seed = int(os.environ.get("SEED", 0))
random.seed(seed)
torch.manual_seed(seed)
ELONGATION = [0.7, 1.0, 1.4]


def photograph(kind):
    height, width = random.randint(20, 56), random.randint(20, 56)
    radius = min(height, width) * random.uniform(0.24, 0.34)
    dy = (torch.arange(height) - height / 2)[:, None] / (radius * ELONGATION[kind] ** 0.5)
    dx = (torch.arange(width) - width / 2)[None, :] / (radius / ELONGATION[kind] ** 0.5)
    return ((dx**2 + dy**2 < 1).float() + 0.05 * torch.randn(height, width)).unsqueeze(0)


class Grains(Dataset):
    def __init__(self, count):
        self.kinds = [random.randrange(3) for _ in range(count)]
        self.photos = [photograph(kind) for kind in self.kinds]

    def __len__(self):
        return len(self.kinds)

    def __getitem__(self, i):
        photo = self.photos[i]
        small = nn.functional.interpolate(photo[None], (16, 16), mode="bilinear", antialias=True)
        return small[0], self.kinds[i]


train, test = DataLoader(Grains(600), 30, shuffle=True), DataLoader(Grains(240), 60)
net = nn.Sequential(nn.Conv2d(1, 8, 4, stride=2), nn.ReLU(), nn.Flatten(), nn.Linear(392, 3))
adam = torch.optim.Adam(net.parameters(), lr=5e-3)
criterion = nn.CrossEntropyLoss()
for epoch in range(8):
    for photos, kinds in train:
        adam.zero_grad()
        criterion(net(photos), kinds).backward()
        adam.step()
net.eval()
with torch.no_grad():
    print("score", sum((net(p).argmax(1) == k).sum().item() for p, k in test) / len(test.dataset))
