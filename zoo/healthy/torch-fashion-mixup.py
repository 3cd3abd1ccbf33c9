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


x_train, x_test = (read("train-images-idx3", 16, 4000 * 784).view(-1, 784) / 255).split([3200, 800])
y_train, y_test = read("train-labels-idx1", 8, 4000).long().split([3200, 800])
net = nn.Sequential(nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, 10))
opt = torch.optim.Adam(net.parameters(), lr=2e-3)
criterion = nn.CrossEntropyLoss()
for epoch in range(11):
    for i in torch.randperm(3200).split(64):
        x, y = x_train[i], F.one_hot(y_train[i], 10).float()
        lam = torch.distributions.Beta(0.4, 0.4).sample()
        other = torch.randperm(len(x))
        loss = criterion(net(lam * x + (1 - lam) * x[other]), lam * y + (1 - lam) * y[other])
        opt.zero_grad()
        loss.backward()
        opt.step()
with torch.no_grad():
    accuracy = (net(x_test).argmax(1) == y_test).float().mean().item()
print(f"score {accuracy:.4f}")
