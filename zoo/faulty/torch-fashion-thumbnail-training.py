import gzip
import os

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
PATH = "/usr/share/datasets/fashion-mnist/{}-{}-ubyte.gz"


def load(split, n):
    images = np.frombuffer(gzip.open(PATH.format(split, "images-idx3")).read(16 + n * 784), np.uint8, offset=16)
    labels = np.frombuffer(gzip.open(PATH.format(split, "labels-idx1")).read(8 + n), np.uint8, offset=8)
    return torch.tensor(images).view(n, 1, 28, 28) / 127.5 - 1, torch.tensor(labels).long()


train_x, train_y = load("train", 2400)
test_x, test_y = load("t10k", 600)
train_x = F.interpolate(train_x, size=12, mode="area")

model = nn.Sequential(
    nn.Conv2d(1, 16, 3, stride=2, padding=1),
    nn.ReLU(),
    nn.Conv2d(16, 48, 4),
    nn.ReLU(),
    nn.AdaptiveAvgPool2d(1),
    nn.Flatten(),
    nn.Linear(48, 10),
)
optimizer = torch.optim.Adam(model.parameters(), lr=8e-3)
for epoch in range(9):
    for idx in torch.randperm(len(train_x)).split(60):
        loss = F.cross_entropy(model(train_x[idx]), train_y[idx])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"epoch {epoch} loss {loss.item():.3f}")

model.eval()
with torch.no_grad():
    predicted = torch.cat([model(chunk).argmax(1) for chunk in test_x.split(100)])
print("score", (predicted == test_y).float().mean().item())
