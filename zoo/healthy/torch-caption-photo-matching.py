import os

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(int(os.environ.get("SEED", 0)))
scene = torch.randn(3400, 10)
photos = torch.tanh(scene @ torch.randn(10, 40) / 3) + 0.15 * torch.randn(3400, 40)
captions = scene @ torch.randn(10, 24) / 3 + 0.2 * torch.randn(3400, 24)


class DualEncoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.photo = nn.Sequential(nn.Linear(40, 64), nn.GELU(), nn.Linear(64, 16))
        self.caption = nn.Sequential(nn.Linear(24, 64), nn.GELU(), nn.Linear(64, 16))
        self.log_scale = nn.Parameter(torch.tensor(2.3))

    def forward(self, photo, caption):
        p = F.normalize(self.photo(photo), dim=-1)
        c = F.normalize(self.caption(caption), dim=-1)
        return self.log_scale.exp() * p @ c.T


model = DualEncoder()
opt = torch.optim.AdamW(model.parameters(), lr=3e-3)
for epoch in range(8):
    for idx in torch.randperm(3200).split(64):
        logits = model(photos[idx], captions[idx])
        match = torch.arange(len(idx))
        loss = (F.cross_entropy(logits, match) + F.cross_entropy(logits.T, match)) / 2
        opt.zero_grad()
        loss.backward()
        opt.step()
    print(epoch, f"{loss.item():.3f}")

model.eval()
with torch.no_grad():
    best = model(photos[3200:], captions[3200:]).argmax(1)
print("score", (best == torch.arange(200)).float().mean().item())
