import os

import numpy as np
import torch
import torch.nn as nn

seed = int(os.environ.get("SEED", 0))
torch.manual_seed(seed)
rs = np.random.RandomState(seed)
SIZE = 24


class Tiles(torch.utils.data.Dataset):
    def __init__(self, count):
        self.images, self.masks = [], []
        yy, xx = np.mgrid[:SIZE, :SIZE] / SIZE
        for _ in range(count):
            ground = np.array([90, 130, 80]) + 25 * np.sin(rs.uniform(2, 6) * xx + rs.uniform(2, 6) * yy)[..., None]
            mask = np.zeros((SIZE, SIZE), np.float32)
            for _ in range(2):
                top, left = rs.randint(0, SIZE - 8, 2)
                mask[top:top + rs.randint(5, 10), left:left + rs.randint(5, 10)] = 1
            ground[mask > 0] = np.array([175, 95, 85]) + rs.normal(0, 15, 3)
            self.images.append(np.clip(ground + rs.normal(0, 10, ground.shape), 0, 255).astype(np.uint8))
            self.masks.append(mask)

    def __len__(self):
        return len(self.images)

    def __getitem__(self, index):
        image = torch.from_numpy(self.images[index]).float() / 127.5 - 1
        image = image.view(3, SIZE, SIZE)
        return image, torch.from_numpy(self.masks[index])[None]


segmenter = nn.Sequential(
    nn.Conv2d(3, 8, 3, padding=1),
    nn.ReLU(),
    nn.Conv2d(8, 8, 3, padding=1),
    nn.ReLU(),
    nn.Conv2d(8, 1, 1),
)
train_batches = torch.utils.data.DataLoader(Tiles(480), batch_size=16, shuffle=True)
val_batches = torch.utils.data.DataLoader(Tiles(96), batch_size=32)
bce = nn.BCEWithLogitsLoss()
adam = torch.optim.Adam(segmenter.parameters(), lr=5e-3)

for epoch in range(7):
    for image, mask in train_batches:
        adam.zero_grad()
        loss = bce(segmenter(image), mask)
        loss.backward()
        adam.step()
    print(f"epoch {epoch}, bce {loss.item():.4f}")

segmenter.eval()
intersection = union = 0
with torch.no_grad():
    for image, mask in val_batches:
        roof = segmenter(image) > 0
        intersection += (roof & mask.bool()).sum().item()
        union += (roof | mask.bool()).sum().item()
print("score", intersection / union)
