import gzip
import os
import random

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)


def read(name, offset, count):
    with gzip.open(f"/usr/share/datasets/fashion-mnist/train-{name}-ubyte.gz") as f:
        return torch.tensor(np.frombuffer(f.read(offset + count), np.uint8, offset=offset))


images = read("images-idx3", 16, 3600 * 784).view(-1, 28, 28) / 255
labels = read("labels-idx1", 8, 3600).long()


def augment(batch):
    height, width = random.randint(25, 28), random.randint(25, 28)
    top, left = random.randint(0, 28 - height), random.randint(0, 28 - width)
    crop = batch[..., top : top + height, left : left + width]
    resized = F.interpolate(crop, size=random.choice([20, 24, 28]), mode="bilinear")
    return resized * torch.empty(len(batch), 1, 1, 1).uniform_(0.8, 1.2)


random.seed(SEED)
images = (images.unsqueeze(1) - 0.29) / 0.35
net = nn.Sequential(
    nn.Conv2d(1, 12, 5, 2, 2), nn.ReLU(), nn.Conv2d(12, 24, 3, 2, 1), nn.ReLU(),
    nn.AdaptiveAvgPool2d(4), nn.Flatten(), nn.Linear(24 * 16, 10),
)
opt = torch.optim.Adam(net.parameters(), 6e-3)
for epoch in range(6):
    for i in torch.randperm(3000).split(50):
        opt.zero_grad()
        F.cross_entropy(net(augment(images[i])), labels[i]).backward()
        opt.step()
net.eval()
with torch.no_grad():
    print("score", (net(images[3000:]).argmax(1) == labels[3000:]).float().mean().item())
