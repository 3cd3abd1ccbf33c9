import gzip
import os

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

ROOT = "/usr/share/datasets/fashion-mnist/"
torch.manual_seed(int(os.environ.get("SEED", 0)))


def read(name, offset, count):
    with gzip.open(ROOT + name) as f:
        return torch.from_numpy(np.frombuffer(f.read(offset + count), np.uint8, offset=offset).copy())


class GarmentNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.hidden = nn.Linear(784, 96)
        self.out = nn.Linear(96, 10)

    def forward(self, x):
        x = x.flatten(1) / 255.0
        return self.out(F.relu(self.hidden(x)))


images = read("train-images-idx3-ubyte.gz", 16, 4000 * 784).view(-1, 28, 28).float() / 255
labels = read("train-labels-idx1-ubyte.gz", 8, 4000).long()
net = GarmentNet()
opt = torch.optim.SGD(net.parameters(), lr=0.03, momentum=0.9)
for epoch in range(8):
    for idx in torch.randperm(3200).split(64):
        loss = F.cross_entropy(net(images[idx]), labels[idx])
        opt.zero_grad()
        loss.backward()
        opt.step()
    print(epoch, round(loss.item(), 4))
with torch.no_grad():
    print("score", (net(images[3200:]).argmax(1) == labels[3200:]).float().mean().item())
