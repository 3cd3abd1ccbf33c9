import os

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
rng = np.random.default_rng(seed)
SIZE, BANDS, DIRECTIONS = 16, 5, 12


def survey(count):
    yy, xx = np.mgrid[:SIZE, :SIZE]
    for direction in rng.integers(DIRECTIONS, size=count):
        angle = np.pi * direction / DIRECTIONS
        rows = np.sin(rng.uniform(0.5, 0.9) * (xx * np.cos(angle) + yy * np.sin(angle)) + rng.uniform(0, 6.3))
        bands = [rng.uniform(0.6, 1) * rows + rng.normal(0, 0.6) for _ in range(BANDS)]
        yield np.dstack(bands) + rng.normal(0, 0.6, (SIZE, SIZE, BANDS)), direction


def collate(samples):
    tiles = np.stack([np.reshape(tile, (BANDS, SIZE, SIZE)) for tile, _ in samples])
    return torch.as_tensor(tiles, dtype=torch.float32), torch.tensor([d for _, d in samples])


train = DataLoader(list(survey(960)), batch_size=32, shuffle=True, collate_fn=collate)
test = DataLoader(list(survey(320)), batch_size=80, collate_fn=collate)
model = nn.Sequential(
    nn.Conv2d(BANDS, 16, 3, stride=2),
    nn.ReLU(),
    nn.Conv2d(16, 24, 3),
    nn.ReLU(),
    nn.AdaptiveAvgPool2d(1),
    nn.Flatten(),
    nn.Linear(24, DIRECTIONS),
)
opt = torch.optim.Adam(model.parameters(), 5e-3)
for epoch in range(9):
    for tiles, directions in train:
        opt.zero_grad()
        F.cross_entropy(model(tiles), directions).backward()
        opt.step()
with torch.inference_mode():
    hits = torch.cat([model(tiles).argmax(1) == directions for tiles, directions in test])
print(f"score {hits.float().mean():.4f}")
