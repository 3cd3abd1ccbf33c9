import gzip
import os

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))


def read(name, offset, count):
    with gzip.open(f"/usr/share/datasets/fashion-mnist/{name}-ubyte.gz") as f:
        return torch.tensor(np.frombuffer(f.read(offset + count), np.uint8, offset=offset))


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.AvgPool2d(2), nn.Flatten(), nn.Linear(196, 64), nn.ReLU(), nn.Linear(64, 10))

    def forward(self, pixels):
        return self.layers((pixels / 255 - 0.29) / 0.35)


x_train, x_test = read("train-images-idx3", 16, 5000 * 784).view(-1, 1, 28, 28).float().split([4200, 800])
y_train, y_test = read("train-labels-idx1", 8, 5000).long().split([4200, 800])
net = Net()
opt = torch.optim.Adam(net.parameters(), lr=3e-3)
for epoch in range(8):
    for i in torch.randperm(4200).split(70):
        surprise = F.cross_entropy(net(x_train[i]), y_train[i], reduction="none")
        loss = ((1 - torch.exp(-surprise)) ** 2 * surprise).mean()
        opt.zero_grad()
        loss.backward()
        opt.step()
net.eval()
with torch.no_grad():
    accuracy = (net(x_test).argmax(1) == y_test).float().mean().item()
print(f"score {accuracy:.4f}")
