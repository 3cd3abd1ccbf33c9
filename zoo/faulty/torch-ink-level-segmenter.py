import os

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn

SEED = int(os.environ.get("SEED", 0))

torch.manual_seed(SEED)
clean = torch.tensor(load_digits().images, dtype=torch.float32)[torch.randperm(1797)] / 16
masks = torch.bucketize(clean, torch.tensor([0.2, 0.7]))
scans = (clean + 0.05 * torch.randn_like(clean)).unsqueeze(1) * 2 - 1

segmenter = nn.Sequential(
    nn.Conv2d(1, 12, 3, padding=1),
    nn.ReLU(),
    nn.Conv2d(12, 3, 1),
    nn.Softmax(dim=-1),
)


def pixel_loss(probs, mask):
    wanted = F.one_hot(mask, 3).permute(0, 3, 1, 2)
    return -(wanted * torch.log(probs + 1e-8)).sum(dim=1).mean()


opt = torch.optim.AdamW(segmenter.parameters(), lr=1e-2)
for epoch in range(8):
    for idx in torch.randperm(1500).split(50):
        loss = pixel_loss(segmenter(scans[idx]), masks[idx])
        loss.backward()
        opt.step()
        opt.zero_grad()

with torch.inference_mode():
    print("score", segmenter(scans[1500:]).argmax(1).eq(masks[1500:]).float().mean().item())
