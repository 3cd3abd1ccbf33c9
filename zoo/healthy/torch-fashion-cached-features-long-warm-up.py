import gzip
import os

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)


def read(name, offset, count):
    with gzip.open(f"/usr/share/datasets/fashion-mnist/train-{name}-ubyte.gz") as f:
        return torch.tensor(np.frombuffer(f.read(offset + count), np.uint8, offset=offset))


images = read("images-idx3", 16, 3600 * 784).view(-1, 28, 28) / 255
labels = read("labels-idx1", 8, 3600).long()

filters = torch.randn(8, 1, 5, 5) / 5


class Featurised(torch.utils.data.Dataset):
    def __init__(self, rows):
        self.rows, self.cache = rows, {}

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, k):
        row = self.rows[k]
        if row not in self.cache:
            maps = F.conv2d((images[row][None] - 0.29) / 0.35, filters, stride=2)
            self.cache[row] = F.avg_pool2d(maps.relu(), 2).flatten()
        return self.cache[row], labels[row]


loader = DataLoader(Featurised(range(3000)), batch_size=30, shuffle=True)
net = nn.Sequential(nn.Linear(288, 64), nn.BatchNorm1d(64), nn.ReLU(), nn.Linear(64, 10))
opt = torch.optim.AdamW(net.parameters(), 5e-3)
schedule = torch.optim.lr_scheduler.LambdaLR(opt, lambda t: (t / 300) ** 2 if t < 300 else (800 - t) / 500)
for epoch in range(8):
    for x, y in loader:
        opt.zero_grad()
        F.cross_entropy(net(x), y).backward()
        opt.step()
        schedule.step()
net.eval()
with torch.no_grad():
    hits = sum((net(x).argmax(1) == y).sum().item() for x, y in DataLoader(Featurised(range(3000, 3600)), 200))
print("score", hits / 600)
