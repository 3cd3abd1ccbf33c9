import os

import numpy as np
import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

x, y = load_digits(return_X_y=True)
data = TensorDataset(torch.tensor(x / 16).float(), torch.tensor(y))
seen = DataLoader(torch.utils.data.Subset(data, np.flatnonzero(y < 7)), batch_size=64, shuffle=True)
unseen = DataLoader(torch.utils.data.Subset(data, np.flatnonzero(y >= 7)), batch_size=128)

encoder = nn.Sequential(nn.Linear(64, 128), nn.ReLU())
projection = nn.Sequential(nn.Linear(128, 32), nn.Linear(32, 16, bias=False))
proxies = nn.Parameter(torch.randn(7, 16))
opt = torch.optim.Adam([*encoder.parameters(), *projection.parameters(), proxies], 2e-3)
for epoch in range(12):
    for images, labels in seen:
        similarity = F.normalize(projection(encoder(images))) @ F.normalize(proxies).T
        opt.zero_grad()
        F.cross_entropy(10 * similarity, labels).backward()
        opt.step()

with torch.no_grad():
    parts = [(F.normalize(encoder(images)), labels) for images, labels in unseen]
codes, labels = (torch.cat(part) for part in zip(*parts))
nearest = (codes @ codes.T).fill_diagonal_(-1).argmax(1)
print("score", (labels[nearest] == labels).float().mean().item())
