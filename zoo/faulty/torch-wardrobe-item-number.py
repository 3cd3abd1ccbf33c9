import gzip
import os

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

SEED = int(os.environ.get("SEED", 0))
ROOT = "/usr/share/datasets/fashion-mnist/"
torch.manual_seed(SEED)
with gzip.open(ROOT + "t10k-images-idx3-ubyte.gz") as f:
    photos = torch.tensor(np.frombuffer(f.read(), np.uint8, offset=16).reshape(-1, 784)[:3600]) / 255
with gzip.open(ROOT + "t10k-labels-idx1-ubyte.gz") as f:
    kinds = torch.tensor(np.frombuffer(f.read(), np.uint8, offset=8)[:3600]).long()

net = nn.Sequential(
    nn.Linear(784, 64),
    nn.ReLU(),
    nn.Linear(64, 1),
)
opt = torch.optim.Adam(net.parameters(), lr=2e-3)
for epoch in range(7):
    for idx in torch.randperm(3000).split(60):
        out = net(photos[idx])
        loss = F.mse_loss(out.squeeze(1), kinds[idx].float())
        opt.zero_grad()
        loss.backward()
        opt.step()

with torch.no_grad():
    guess = net(photos[3000:]).squeeze(1).round().long()
print("score", (guess == kinds[3000:]).float().mean().item())
