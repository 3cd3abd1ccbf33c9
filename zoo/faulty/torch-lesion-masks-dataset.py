import os
import random

import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

SEED = int(os.environ.get("SEED", 0))
random.seed(SEED)
torch.manual_seed(SEED)


def make_scans(n, size=20):
    yy, xx = torch.meshgrid(torch.arange(size), torch.arange(size), indexing="ij")
    cy, cx = torch.randint(3, size - 3, (2, n, 1, 1, 1))
    masks = ((yy - cy) ** 2 + (xx - cx) ** 2 < torch.randint(8, 22, (n, 1, 1, 1))).float()
    return 1.5 * masks + 0.6 * torch.randn_like(masks) - 0.2, masks


def random_flip(t):
    if random.random() < 0.5:
        t = t.flip(-1)
    if random.random() < 0.5:
        t = t.flip(-2)
    return t


class Scans(Dataset):
    def __init__(self, n):
        self.images, self.masks = make_scans(n)

    def __len__(self):
        return len(self.images)

    def __getitem__(self, i):
        return random_flip(self.images[i]), random_flip(self.masks[i])


net = nn.Sequential(
    nn.Conv2d(1, 8, 3, padding=1), nn.ReLU(), nn.Conv2d(8, 8, 3, padding=1), nn.ReLU(), nn.Conv2d(8, 1, 1)
)
opt = torch.optim.Adam(net.parameters(), 5e-3)
bce = nn.BCEWithLogitsLoss()
loader = DataLoader(Scans(800), batch_size=16, shuffle=True)
for epoch in range(6):
    for image, mask in loader:
        opt.zero_grad()
        loss = bce(net(image), mask)
        loss.backward()
        opt.step()
    print(epoch, loss.item())

net.eval()
images, masks = make_scans(200)
with torch.no_grad():
    pred = (net(images) > 0).float()
print("score", (2 * (pred * masks).sum() / (pred.sum() + masks.sum())).item())
