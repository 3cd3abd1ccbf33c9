import gzip
import os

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


def patchify(images):
    return images.reshape(-1, 4, 7, 4, 7).permute(0, 2, 4, 1, 3).reshape(-1, 49, 4, 4)


class PatchNet(nn.Module):
    def __init__(self, width=24, depth=6):
        super().__init__()
        self.embed = nn.Conv2d(49, width, 1)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.GELU(), nn.Linear(width, width))
            for _ in range(depth)
        )
        for block in self.blocks:
            nn.init.normal_(block[-1].weight, std=0.02 / (2 * depth) ** 0.5)
            nn.init.zeros_(block[-1].bias)
        self.head = nn.Linear(16 * width, 10)

    def forward(self, patches):
        h = self.embed(patches).flatten(2).transpose(1, 2).contiguous()
        for block in self.blocks:
            h = h + block(h)
        return self.head(h.flatten(1))


patches = patchify((images - 0.29) / 0.35)
net = PatchNet()
opt = torch.optim.AdamW(net.parameters(), 2e-3)
for epoch in range(3):
    for i in torch.randperm(3000).split(60):
        opt.zero_grad()
        F.cross_entropy(net(patches[i]), labels[i]).backward()
        opt.step()
with torch.no_grad():
    print("score", (net(patches[3000:]).argmax(1) == labels[3000:]).float().mean().item())
