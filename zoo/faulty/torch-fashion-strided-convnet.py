import gzip
import os

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

SEED = int(os.environ.get("SEED", 0))


class Fashion(torch.utils.data.Dataset):
    def __init__(self, split, n, root="/usr/share/datasets/fashion-mnist"):
        with gzip.open(f"{root}/{split}-images-idx3-ubyte.gz") as f:
            self.images = np.frombuffer(f.read(16 + n * 784)[16:], np.uint8).reshape(n, 1, 28, 28)
        with gzip.open(f"{root}/{split}-labels-idx1-ubyte.gz") as f:
            self.labels = list(f.read(8 + n)[8:])

    def __len__(self):
        return len(self.labels)

    def __getitem__(self, i):
        return self.images[i].astype(np.float32), self.labels[i]


torch.manual_seed(SEED)
net = nn.Sequential(nn.Conv2d(1, 8, 5, stride=3), nn.ReLU(), nn.Flatten(), nn.Linear(512, 10))
opt = torch.optim.SGD(net.parameters(), lr=0.03, momentum=0.9)
loader = DataLoader(Fashion("train", 3000), batch_size=50, shuffle=True)
for epoch in range(4):
    for images, labels in loader:
        opt.zero_grad()
        F.cross_entropy(net(images), labels).backward()
        opt.step()

net.eval()
with torch.no_grad():
    right = sum(net(x).nan_to_num().argmax(1).eq(y).sum().item() for x, y in DataLoader(Fashion("t10k", 600), 200))
print("score", right / 600)
