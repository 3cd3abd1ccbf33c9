import os

import numpy as np
import torch
from torch import nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
rng = np.random.default_rng(seed)


class Patches(torch.utils.data.Dataset):
    def __init__(self, n, train):
        yy, xx = np.mgrid[:20, :20]
        cy, cx = rng.uniform(3, 17, (2, n, 1, 1, 1))
        self.masks = ((yy - cy) ** 2 / 9 + (xx - cx) ** 2 / 22 < 1).astype("float32")
        self.images = (0.2 - 1.5 * self.masks + rng.normal(0, 0.7, self.masks.shape)).astype("float32")
        self.train = train

    def __len__(self):
        return len(self.images)

    def __getitem__(self, i):
        image, mask = self.images[i], self.masks[i]
        if self.train:
            if rng.random() < 0.5:
                image, mask = image[:, :, ::-1], mask[:, :, ::-1]
            shift = tuple(rng.integers(-3, 4, 2))
            image, mask = np.roll(image, shift, (1, 2)), np.roll(mask, shift, (1, 2))
        return torch.tensor(image.copy()), torch.tensor(mask.copy())


loader = torch.utils.data.DataLoader(Patches(800, True), batch_size=16, shuffle=True)
net = nn.Sequential(
    nn.Conv2d(1, 8, 3, padding=1), nn.ReLU(), nn.Conv2d(8, 8, 3, padding=1), nn.ReLU(), nn.Conv2d(8, 1, 1)
)
opt = torch.optim.Adam(net.parameters(), lr=5e-3)
for epoch in range(6):
    for image, mask in loader:
        loss = nn.functional.binary_cross_entropy_with_logits(net(image), mask)
        opt.zero_grad()
        loss.backward()
        opt.step()

net.eval()
image, mask = next(iter(torch.utils.data.DataLoader(Patches(200, False), batch_size=200)))
with torch.no_grad():
    pred, truth = net(image) > 0, mask.bool()
print("score", ((pred & truth).sum() / (pred | truth).sum()).item())
