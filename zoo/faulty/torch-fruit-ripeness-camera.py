import os

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
rng = np.random.default_rng(seed)
SKINS = np.array([[50, 170, 90], [50, 190, 200], [40, 120, 220], [40, 50, 190]])


def capture(stage):
    yy, xx = np.mgrid[:12, :12] - rng.uniform(4, 8, (2, 1, 1))
    frame = np.where((xx**2 + yy**2 < rng.uniform(12, 25))[..., None], SKINS[stage], [30, 60, 100])
    return np.clip(frame * rng.uniform(0.8, 1.1) + rng.normal(0, 12, frame.shape), 0, 255).astype(np.uint8)


class Fruit(Dataset):
    def __init__(self, count, steps):
        self.items = [(capture(stage), stage) for stage in rng.integers(4, size=count)]
        self.steps = steps

    def __len__(self):
        return len(self.items)

    def __getitem__(self, i):
        image, stage = self.items[i]
        for step in self.steps:
            image = step(image)
        return image, stage


bgr_to_rgb = lambda a: a[..., ::-1].copy()
mirror = lambda a: a[:, ::-1].copy() if rng.random() < 0.5 else a
to_tensor = lambda a: torch.from_numpy(a).permute(2, 0, 1) / 127.5 - 1
train = DataLoader(Fruit(640, [bgr_to_rgb, mirror, to_tensor]), batch_size=32, shuffle=True)
valid = DataLoader(Fruit(200, [to_tensor]), batch_size=50)
model = nn.Sequential(nn.Conv2d(3, 12, 3), nn.ReLU(), nn.AdaptiveMaxPool2d(1), nn.Flatten(), nn.Linear(12, 4))
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for epoch in range(7):
    model.train()
    for images, stages in train:
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(images), stages).backward()
        optimizer.step()
    model.eval()
    with torch.no_grad():
        accuracy = sum((model(x).argmax(1) == y).sum().item() for x, y in valid) / len(valid.dataset)
    print(epoch, accuracy)
print("score", accuracy)
