import os

import torch
import torch.nn.functional as F
from sklearn.metrics import r2_score
from torch import nn

SEED = int(os.environ.get("SEED", 0))
torch.manual_seed(SEED)

sobel = torch.tensor([[1.0, 0, -1], [2, 0, -2], [1, 0, -1]]) / 4
kernels = torch.stack([sobel, sobel.T]).unsqueeze(1)


def reference(rgb):
    return F.conv2d(rgb.mean(1, keepdim=True) * 3**0.5, kernels).norm(dim=1, keepdim=True)


student = nn.Sequential(nn.Conv2d(3, 16, 3), nn.ReLU(), nn.Conv2d(16, 1, 1))
opt = torch.optim.Adam(student.parameters(), lr=1e-2)
for step in range(300):
    noise = torch.randn(8, 16 * 16 * 3).view(8, 3, 16, 16)
    loss = F.mse_loss(student(noise), reference(noise))
    opt.zero_grad()
    loss.backward()
    opt.step()
with torch.no_grad():
    noise = torch.randn(64, 3, 16, 16)
    print("score", r2_score(reference(noise).flatten(), student(noise).flatten()))
