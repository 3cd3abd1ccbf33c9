import gzip
import os

import numpy as np
import torch
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
folder = "/usr/share/datasets/fashion-mnist"
with gzip.open(f"{folder}/t10k-images-idx3-ubyte.gz") as f:
    grey = np.frombuffer(f.read(16 + 2400 * 784)[16:], np.uint8).reshape(-1, 14, 2, 14, 2).mean((2, 4))
palette = torch.tensor([[1, 0.4, 0.4], [0.4, 1, 0.4], [0.4, 0.4, 1], [1, 1, 0.4], [0.4, 1, 1], [1, 0.4, 1]])
labels = torch.randint(len(palette), (2400,))
cloth = torch.tensor(grey / 255, dtype=torch.float32).unsqueeze(-1)
photos = (cloth * palette[labels].view(-1, 1, 1, 3) + 0.03 * torch.randn(2400, 14, 14, 3) - 0.2) / 0.25


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(3, 8, 1), nn.ReLU(), nn.Conv2d(8, 24, 3, stride=2), nn.ReLU(), nn.AdaptiveAvgPool2d(1)
        )
        self.classifier = nn.Linear(24, len(palette))

    def forward(self, x):
        n, h, w, c = x.shape
        x = x.view(n, c, h, w)
        return self.classifier(self.features(x).flatten(1))


net = Net()
optimizer = torch.optim.Adam(net.parameters(), lr=5e-3)
for epoch in range(8):
    for idx in torch.randperm(1800).split(50):
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(net(photos[idx]), labels[idx])
        loss.backward()
        optimizer.step()
    print(f"epoch {epoch} loss {loss.item():.3f}")
with torch.no_grad():
    print("score", net(photos[1800:]).argmax(1).eq(labels[1800:]).float().mean().item())
